# BOLT and patchelf lay a file out in ways that no linker does, and it can still be rewritten.
. "$TESTS/lib.sh"

build throwing-loop.cpp -Wl,-q -o linked

check() {
    train
    optimize -O3
    has_symbol thrower__fdpr_old
    same_output
    hone restore -q prog.fdpr -o restored
    expect_same_file prog restored
    strip prog.fdpr
    same_output
    rm prog prog.* restored
}

llvm-bolt-22 linked -o prog -reorder-blocks=reverse -split-functions -split-strategy=all -split-eh >log 2>&1
check
patchelf linked --output prog --set-rpath "/$(printf '%0200d' 0)" --add-needed libm.so.6
check
