# An address stays where it is if the program computes with it.
. "$TESTS/rewrite/passes/common.bash"

# works_at_O3 FUNCTION BUILD-FLAGS...
works_at_O3() {
    rm -f prog.nprof
    build virtual-calls.cpp "${@:2}"
    train
    optimize -O3 --disable inline
    nm prog.fdpr >symbols
    expect_match " $1.*__fdpr_old$" symbols
    same_output
}

# A function finds the GOT from its own address.
use_compiler gcc
works_at_O3 _ZNK6Stride7forwardEl -mcmodel=large -fno-devirtualize

# A pointer is tested for lying in a table of jumps.
use_compiler clang
works_at_O3 main -flto -fuse-ld=lld -fvisibility=hidden -fsanitize=cfi-icall -fno-sanitize-ignorelist
