# For bench/report.
add_executable(grow_recording EXCLUDE_FROM_ALL bench/probes/grow_recording.c)
target_link_libraries(grow_recording PRIVATE hone_core)
