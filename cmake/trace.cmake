# The code that runs inside a traced program is built with its own flags, whatever the tool's are,
# and the tool carries it within itself.
set(trace_folder ${CMAKE_SOURCE_DIR}/runtime/trace)
set(trace_output ${CMAKE_BINARY_DIR}/runtime)
file(GLOB trace_headers CONFIGURE_DEPENDS ${trace_folder}/*.h ${trace_folder}/*.inc
  ${CMAKE_SOURCE_DIR}/runtime/system.h ${CMAKE_SOURCE_DIR}/runtime/macros.inc)
get_directory_property(freestanding_flags DIRECTORY runtime DEFINITION runtime_flags)
set(preload_flags
  -std=gnu17 -O2 -D_GNU_SOURCE -Wall -Wextra $<$<BOOL:${HONE_WERROR}>:-Werror>
  -fPIC -fvisibility=hidden -fno-stack-protector -fno-plt -fasynchronous-unwind-tables
  -U_FORTIFY_SOURCE -shared -pthread -Wl,-z,now,--version-script=${trace_folder}/preload.map)

function(build_for_tracing name flags)
  list(TRANSFORM ARGN PREPEND ${trace_folder}/ OUTPUT_VARIABLE sources)
  add_custom_command(
    OUTPUT ${trace_output}/${name}
    COMMAND ${CMAKE_C_COMPILER} ${sources} ${${flags}} -o ${trace_output}/${name}
    DEPENDS ${sources} ${trace_headers} ${trace_folder}/preload.map
    COMMAND_EXPAND_LISTS)
  set(trace_embedded ${trace_embedded} ${trace_output}/${name} PARENT_SCOPE)
endfunction()

set(recorder_sources attach.c chunks.c config.c)
set(preload_sources ${recorder_sources} preload.c start.c user_events.c places.c climb.c
  wrap_sync.c wrap_futex.c wrap_io.c wrap_process.c)
list(APPEND preload_flags -ldl)
build_for_tracing(trace_probes.elf freestanding_flags
  probes.S link.S call_c.S probes.c ${recorder_sources})
build_for_tracing(trace_preload.so preload_flags ${preload_sources})
build_for_tracing(trace_preload_memory.so preload_flags ${preload_sources} wrap_memory.c)
add_custom_target(hone_trace_runtime DEPENDS ${trace_embedded})
add_dependencies(hone_core hone_trace_runtime)

set_property(SOURCE src/rewrite/emit/runtime.c APPEND PROPERTY OBJECT_DEPENDS ${trace_embedded})

# Only so that linters find the sources in compile_commands.json.
file(GLOB trace_sources CONFIGURE_DEPENDS ${trace_folder}/*.c)
add_library(hone_trace_sources OBJECT EXCLUDE_FROM_ALL ${trace_sources})
target_compile_definitions(hone_trace_sources PRIVATE _GNU_SOURCE)

install(FILES include/hone/trace.h DESTINATION include/hone)
