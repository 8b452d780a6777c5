# Flags are set before a call or a return, for a reader in another file.
. "$TESTS/lib.sh"

need_dynamic_linking
build_library libreader.so flags-through-pointers.S -DLIBRARY
build_with_libraries flags-through-pointers.c flags-through-pointers.S libreader.so
rewritten main gives_top_bit returns_top_bit
survives_rewriting
