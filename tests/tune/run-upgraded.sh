# A changed original or copy is refused; one that was only touched or moved is not.
. "$TESTS/tune/common.bash"

build work.c
tune_prog -q -- ./prog

touch prog
cp -r hone.out moved
runs_copy moved/files/prog hone run -q moved -- ./prog print-size

echo >>moved/files/prog
expect_error 'moved/files/prog: is missing or damaged' hone run moved -- true

printf X | dd of=prog bs=1 seek=15 conv=notrunc status=none
expect_error "prog: has changed since hone.out was tuned" hone run hone.out -- true
rm prog
expect_error 'prog: cannot read' hone run hone.out -- true
