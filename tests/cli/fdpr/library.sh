# An instrumented library keeps its soname, works through LD_LIBRARY_PATH and holds no descriptor.
. "$TESTS/cli/fdpr/common.bash"

mkdir in out
build_library in/lib1 spin.c
build work.c -DWITH_LIBRARY in/lib1
LD_LIBRARY_PATH=in ./prog >expected

fdprpro -a instr in/lib1 -o out/lib1 -f out/lib1.prof -fd 1022
readelf -d out/lib1 >dynamic
expect_match 'soname: \[lib1\]' dynamic
same_output env LD_LIBRARY_PATH=out FDPR_PROF_FD=1 ./prog
expect_equal "$(calls_of spin out/lib1.prof)" 1
expect_equal "$(LD_PRELOAD=out/lib1 FDPR_PROF_FD=9 ls /proc/self/fd)" "$(ls /proc/self/fd)"

fdprpro -a opt in/lib1 -o out/lib1 -f out/lib1.prof -O3
same_output env LD_LIBRARY_PATH=out ./prog
