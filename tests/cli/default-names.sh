# Outputs go to the current folder, and the profile goes beside the instrumented file.
. "$TESTS/lib.sh"

mkdir bin out
build -o bin/prog work.c

hone instrument -q bin/prog
./prog.instr >expected
hone optimize -q bin/prog
same_output
expect_equal "$(ls bin)" prog

hone instrument -q bin/prog -o out/counting
out/counting >/dev/null
expect_equal "$(calls_of collatz out/prog.nprof)" 1

rm prog.nprof prog.fdpr
mv out/prog.nprof bin
hone optimize -q bin/prog
same_output
