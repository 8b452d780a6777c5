# A plug-in is loaded and unloaded many times, starts afresh each time, and leaves no mapping
# behind.
. "$TESTS/lib.sh"

need_glibc "dlclose that unloads"
need_dynamic_linking
build_library plugin.so plugin.c
build dlopen-and-dlclose.c
rewritten next_number on_load on_unload
survives_rewriting plugin.so ./prog
rewritten main use_plugin
survives_rewriting
