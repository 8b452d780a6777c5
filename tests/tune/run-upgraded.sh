# A changed original runs as it is, and a changed copy is refused. Touching or moving changes neither.
. "$TESTS/tune/common.bash"

build work.c
tune_prog -q -- ./prog

touch prog
cp -r hone.out moved
runs_copy moved/files/prog hone run -q moved -- ./prog print-size

echo >>moved/files/prog
expect_error 'moved/files/prog: is missing or damaged' hone run moved -- true

printf X | dd of=prog bs=1 seek=15 conv=notrunc status=none
runs_copy prog hone run hone.out -- ./prog print-size
expect_lines 1 stderr
expect_match 'prog: has changed since hone.out was tuned' stderr
rm prog
expect_status 0 hone run hone.out -- true
expect_match 'prog: cannot read' stderr
