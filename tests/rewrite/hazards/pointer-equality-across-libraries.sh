# A program, its library and dlsym agree on the address of a function of either.
. "$TESTS/lib.sh"

need_dynamic_linking
build_library libpointers.so pointer-equality-library.c
build_with_libraries pointer-equality-across-libraries.c libpointers.so -rdynamic
rewritten in_library library_view
survives_rewriting libpointers.so ./prog
rewritten main in_program
survives_rewriting
