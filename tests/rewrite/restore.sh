# A rewritten file gives back its original, and rewriting it again never piles up.
. "$TESTS/lib.sh"

build work.c -g
chmod 750 prog
train
optimize -O3

for file in prog.instr prog.fdpr; do
    hone restore -q $file
    expect_same_file $file.orig prog
    expect_equal "$(stat -c %a $file.orig)" 750
    hone optimize -q -O3 $file -f prog.nprof -o again
    expect_same_file again prog.fdpr
done

hone instrument -q prog.fdpr -o second.instr -f second.nprof
same_output ./second.instr
hone optimize -q second.instr -f second.nprof -o second
same_output ./second
hone restore -q second -o back
expect_same_file back prog

expect_error 'prog: was not written by hone' hone restore prog
expect_error 'would replace an input' hone restore prog.fdpr -o prog.fdpr
strip prog.fdpr -o stripped
expect_error 'stripped: was stripped or edited' hone restore stripped
refused stripped 'stripped: was stripped or edited'
expect_no_file stripped.orig
