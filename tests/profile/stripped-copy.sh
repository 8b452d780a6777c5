# A profile serves a stripped copy of its file, and the other way round, but no other build.
. "$TESTS/lib.sh"

build work.c spin.c
./prog >expected
strip -o bare prog
for pair in prog:bare bare:prog; do
    trained=${pair%:*} other=${pair#*:}
    hone instrument -q "$trained"
    same_output "./$trained.instr"
    expect_status 0 hone optimize "$other" -f "$trained.nprof" --json
    expect_json '.matched_share == null and .rows[0].share > 0.9' stdout
    same_output "./$other.fdpr"
done

build work.c spin.c -DWITH_LIBRARY
expect_error 'another binary' hone optimize prog -f bare.nprof
