# A library's constructor, and threads that it starts, run the program's code before its entry
# point.
. "$TESTS/lib.sh"

need_dynamic_linking
build_library libearly.so early-threads.c
build_with_libraries constructor-threads.c libearly.so -rdynamic
rewritten start_threads worker
survives_rewriting libearly.so ./prog
rewritten main step
survives_rewriting
