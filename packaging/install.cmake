# What is installed. The program writes its own man pages and completion, so they match its --help.
set(front_ends fdpr fdprpro)
set(generated ${CMAKE_BINARY_DIR}/generated)

add_custom_command(TARGET hone POST_BUILD
  COMMAND ${CMAKE_COMMAND} -E rm -rf ${generated}
  COMMAND $<TARGET_FILE:hone> manual ${generated}/man1
  COMMAND $<TARGET_FILE:hone> completion bash > ${generated}/hone
  COMMAND $<TARGET_FILE:hone> completion zsh > ${generated}/_hone)

foreach(name ${front_ends})
  # Each link is to the `hone` beside it, be that the program or its completion script.
  file(CREATE_LINK hone ${CMAKE_BINARY_DIR}/${name} SYMBOLIC)
  install(FILES ${CMAKE_BINARY_DIR}/${name} DESTINATION bin)
  install(FILES ${CMAKE_BINARY_DIR}/${name} DESTINATION share/bash-completion/completions)
endforeach()

install(TARGETS hone DESTINATION bin)
install(DIRECTORY ${generated}/man1 DESTINATION share/man)
install(FILES ${generated}/hone DESTINATION share/bash-completion/completions)
install(FILES ${generated}/_hone DESTINATION share/zsh/site-functions)
install(DIRECTORY docs/ DESTINATION share/doc/hone)
install(FILES CHANGELOG.md DESTINATION share/doc/hone)

# For the notices that make-packages gathers.
file(GENERATE OUTPUT ${CMAKE_BINARY_DIR}/linked-libraries
  CONTENT "$<JOIN:$<FILTER:$<TARGET_PROPERTY:hone_core,LINK_LIBRARIES>,INCLUDE,^/>,\n>\n")
