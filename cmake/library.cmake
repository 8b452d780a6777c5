# libhone: the part of hone_core that include/hone/hone.h needs, shared and static.
find_library(LZMA lzma REQUIRED)
target_link_libraries(hone_core PUBLIC ${LZMA} ${CMAKE_DL_LIBS})

set(library_abi 0)
set(library_symbols ${CMAKE_SOURCE_DIR}/packaging/libhone.map)
set(library_object ${CMAKE_BINARY_DIR}/libhone.o)
set(library_needs ${ZYDIS} ${XXHASH} ${UNISTRING} ${ZSTD} ${LZMA} ZLIB::ZLIB Threads::Threads ${CMAKE_DL_LIBS})

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${library_symbols})
file(STRINGS ${library_symbols} roots REGEX "^ *hone_")
list(TRANSFORM roots REPLACE "^ *([a-z_]+).*" "--undefined=\\1")

# One object in which only the API is global, so that no inner name, such as `decode` or
# libiberty's `xmalloc`, can clash with one in the user's program.
add_custom_command(OUTPUT ${library_object}
  COMMAND ${CMAKE_LINKER} -r ${roots} $<TARGET_FILE:hone_core> ${IBERTY} -o ${library_object}
  COMMAND ${CMAKE_OBJCOPY} --wildcard --keep-global-symbol=hone_* ${library_object}
  DEPENDS hone_core ${library_symbols}
  VERBATIM)
add_custom_target(hone_library_object DEPENDS ${library_object})

add_library(hone_shared SHARED ${library_object})
add_library(hone_static STATIC ${library_object})
set_target_properties(hone_shared hone_static PROPERTIES OUTPUT_NAME hone LINKER_LANGUAGE C)
set_target_properties(hone_shared PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${library_abi})
target_link_libraries(hone_shared PRIVATE ${library_needs})
target_link_options(hone_shared PRIVATE LINKER:--version-script=${library_symbols})
add_dependencies(hone_shared hone_library_object)
add_dependencies(hone_static hone_library_object)
# `make` builds the target hone, and `make install` expects all to be there.
add_dependencies(hone hone_shared hone_static)

# The package files find the prefix from where they are, so an installation can be moved.
foreach(name hone.pc hone-config.cmake)
  configure_file(packaging/${name}.in ${name} @ONLY)
endforeach()
include(CMakePackageConfigHelpers)
write_basic_package_version_file(hone-config-version.cmake COMPATIBILITY SameMajorVersion)

install(TARGETS hone_shared hone_static DESTINATION lib)
install(DIRECTORY include/hone DESTINATION include)
install(DIRECTORY examples DESTINATION share/doc/hone)
install(FILES ${CMAKE_BINARY_DIR}/hone.pc DESTINATION lib/pkgconfig)
install(FILES ${CMAKE_BINARY_DIR}/hone-config.cmake ${CMAKE_BINARY_DIR}/hone-config-version.cmake
  DESTINATION lib/cmake/hone)
