# The folders mirror those of src. In them, a shell test is <behaviour>.sh, and a C file is a cmocka
# program.
set(run ${CMAKE_CURRENT_SOURCE_DIR}/run)

function(add_shell_test name)
  add_test(NAME ${name} COMMAND ${run} ${ARGN})
  set_tests_properties(${name} PROPERTIES
    ENVIRONMENT HONE=$<TARGET_FILE:hone> TIMEOUT 180 SKIP_RETURN_CODE 77)
endfunction()

file(GLOB_RECURSE scripts CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.sh)
list(FILTER scripts EXCLUDE REGEX "^[^/]*$|^field/|/slow/")
foreach(script ${scripts})
  string(REGEX REPLACE "\\.sh$" "" name ${script})
  add_shell_test(${name} ${CMAKE_CURRENT_SOURCE_DIR}/${script})
endforeach()

# Those ran as gcc,bfd,O2,pie. This slice of tests/matrix meets every other value once.
foreach(entry
    switch-forms:gcc,gold,O0,no-pie
    switch-forms:clang,mold,O0,pie
    switch-forms:clang,lld,O3,no-pie
    computed-goto:clang,lld,O2,pie
    computed-goto:gcc,bfd,Os,relr
    computed-goto:gcc,gold,O2,no-pie
    pointer-equality:gcc,lld,O1,relr
    pointer-equality-across-libraries:clang,gold,Os,no-pie
    exceptions-libstdc++:gcc,bfd,O3,static
    program-headers:clang,mold,O1,static-pie
    program-headers:clang,mold,O2,static
    other-strip-tools:clang,lld,O2,pie
    generated-program:clang,lld,O2,no-pie,frame-pointers
    generated-program:gcc,bfd,O3,static,stack-clash
    longjmp:gcc,bfd,O2,static-musl,lto
    tiny-functions:clang,mold,O2,musl,shadow-stack
    switch-forms:gcc,bfd,O2,no-pie,large-model
    unwind-at-every-instruction:clang,mold,Os,no-pie)
  string(REPLACE ":" ";" parts ${entry})
  list(POP_FRONT parts test variant)
  add_shell_test(rewrite/hazards/${entry}
    ${CMAKE_CURRENT_SOURCE_DIR}/rewrite/hazards/${test}.sh ${variant})
endforeach()

# Plain `make` builds the tool alone, and must not need cmocka.
add_custom_target(unit_tests)
file(GLOB_RECURSE units CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.c)
list(FILTER units EXCLUDE REGEX "programs/|^field/|^fuzz/")
foreach(unit ${units})
  string(REGEX REPLACE "\\.c$" "" name ${unit})
  string(REPLACE "/" "_" target unit/${name})
  add_executable(${target} EXCLUDE_FROM_ALL ${unit})
  target_link_libraries(${target} PRIVATE hone_core cmocka)
  target_include_directories(${target} PRIVATE .)
  target_compile_definitions(${target} PRIVATE TESTS_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}")
  add_dependencies(unit_tests ${target})
  add_test(NAME unit/${name} COMMAND ${target})
  set_tests_properties(unit/${name} PROPERTIES TIMEOUT 180)
endforeach()

add_executable(corrupt EXCLUDE_FROM_ALL field/sources/corrupt.c)
target_link_libraries(corrupt PRIVATE hone_core -Wl,--wrap=verify_output)
set_target_properties(corrupt PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR})
add_dependencies(unit_tests corrupt)

if(HONE_SANITIZE MATCHES fuzzer)
  add_subdirectory(fuzz)
endif()
