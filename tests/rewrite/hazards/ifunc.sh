# IFUNC resolvers run while the file is being relocated, before any start-up code.
. "$TESTS/lib.sh"

need_glibc "indirect functions"
[[ $COMPILER,$FEATURE != clang,lto ]] || skip "LLVM 14 crashes on them at link time"
build ifunc.c
rewritten main resolve chosen choose
survives_rewriting
