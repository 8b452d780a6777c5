# Shell tests are tests/<group>/<behaviour>.sh; unit tests are cmocka programs, tests/unit/*.c.
set(run ${CMAKE_CURRENT_SOURCE_DIR}/run)

function(add_shell_test name)
  add_test(NAME ${name} COMMAND ${run} ${ARGN})
  set_tests_properties(${name} PROPERTIES
    ENVIRONMENT HONE=$<TARGET_FILE:hone> TIMEOUT 180 SKIP_RETURN_CODE 77)
endfunction()

file(GLOB scripts CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*.sh)
foreach(script ${scripts})
  string(REGEX REPLACE "\\.sh$" "" name ${script})
  add_shell_test(${name} ${CMAKE_CURRENT_SOURCE_DIR}/${script})
endforeach()

# Those ran as gcc,bfd,O2,pie. This slice of tests/matrix meets every other tool and kind once.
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
    unwind-at-every-instruction:clang,mold,Os,no-pie)
  string(REPLACE ":" ";" parts ${entry})
  list(POP_FRONT parts test variant)
  add_shell_test(hazards/${entry} ${CMAKE_CURRENT_SOURCE_DIR}/hazards/${test}.sh ${variant})
endforeach()

# Plain `make` builds the tool alone, and must not need cmocka.
add_custom_target(unit_tests)
file(GLOB units CONFIGURE_DEPENDS unit/*.c)
foreach(unit ${units})
  get_filename_component(name ${unit} NAME_WE)
  add_executable(unit_${name} EXCLUDE_FROM_ALL ${unit})
  target_link_libraries(unit_${name} PRIVATE hone_core cmocka)
  target_compile_definitions(unit_${name} PRIVATE TESTS_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}")
  add_dependencies(unit_tests unit_${name})
  add_test(NAME unit/${name} COMMAND unit_${name})
  set_tests_properties(unit/${name} PROPERTIES TIMEOUT 180)
endforeach()

if(HONE_SANITIZE MATCHES fuzzer)
  add_subdirectory(fuzz)
endif()
