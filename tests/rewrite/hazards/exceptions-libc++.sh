# C++ exceptions with LLVM's library and unwinder, which read the tables in their own way.
. "$TESTS/lib.sh"

use_compiler clang
# A static C library needs two routines for 128-bit floats that only libgcc has.
build exceptions.cpp -stdlib=libc++ --rtlib=compiler-rt --unwindlib=libunwind \
    -Wl,-u,__unordtf2,-u,__letf2 -lgcc
rewritten main thrower cleaner rethrower catcher promises_not_to_throw
survives_rewriting
