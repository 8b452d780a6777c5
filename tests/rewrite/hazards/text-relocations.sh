# The loader writes an address into a library's code.
. "$TESTS/lib.sh"

need_dynamic_linking
build_library libpatched.so text-relocations.S -Wl,-z,notext
build_with_libraries text-relocations.c libpatched.so
rewritten unpatched
left_alone text-relocation patched
survives_rewriting libpatched.so ./prog
