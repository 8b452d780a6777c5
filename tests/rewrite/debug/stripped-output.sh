# Stripping an output removes the input's debug information along with the translation.
. "$TESTS/rewrite/debug/common.bash"

build orders.c -g -gpubnames -Wl,-q
train
for option in -O2 --no-debug-info; do
    optimize "$option"
    expect_status 0 grep -q 'long int' prog.fdpr
    hone restore -q prog.fdpr -o restored
    expect_same_file prog restored
    for tool in strip eu-strip llvm-strip; do
        $tool prog.fdpr -o bare
        expect_no_match 'orders\.c|long int|audit' bare
        same_output ./bare
        $tool --strip-debug prog.fdpr -o bare
        expect_no_match 'long int' bare
    done
done
