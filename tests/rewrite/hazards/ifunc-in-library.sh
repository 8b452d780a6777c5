# A library's IFUNC resolver runs when the program is bound, before the library's constructors.
. "$TESTS/lib.sh"

need_glibc "indirect functions"
need_dynamic_linking
build_library libindirect.so ifunc-library.c
build_with_libraries ifunc-in-library.c libindirect.so -Wl,-z,now
rewritten resolve chosen
survives_rewriting libindirect.so ./prog
