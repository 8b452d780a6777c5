# With a profile, trip counts are those of the source, whichever end of a loop has the test.
. "$TESTS/api/common.bash"

for way in gcc:O0 clang:O0 gcc:O2; do
    use_compiler "${way%:*}"
    LEVEL=${way#*:}
    build counted.c -g
    hone instrument -q prog
    ./prog.instr >/dev/null
    expect_status 0 hone inspect prog --loops -f prog.nprof --json
    expect_json "[.rows[] | select(.function == \"sweep\") | [.line, .runs, .iterations, .trips]] ==
        [[$(line_of OUTER counted.c), 5, 35, 7], [$(line_of INNER counted.c), 35, 420, 12]]" stdout
    expect_json '[.rows[] | select(.function == "main") | .trips] == [5]' stdout
    expect_json '[.rows[] | select(.function == "never") | [.runs, .trips]] == [[0, null]]' stdout
    mv prog.nprof "${way/:/}.nprof"
done

cp gccO2.nprof counts
expect_status 0 hone inspect prog -f counts -f counts --json
expect_json '.rows[] | select(.name == "sweep") | .calls == 10' stdout
expect_status 0 hone inspect prog --cfg sweep -f counts --json
expect_json '[.rows[].successors[] | select(.back) | .count] | sort == [30, 385]' stdout
expect_status 0 hone inspect prog --disasm sweep -f counts
expect_match '^loop, depth 2, line [0-9]+, 12.0 trips on average:$' stdout
expect_match '^ +420  0x[0-9a-f]+  xor ' stdout
expect_status 0 hone inspect prog --calls sweep -f counts --json
expect_json '[.rows[] | [.name, .count]] == [["main", 5]]' stdout
expect_error 'clangO0.nprof' hone inspect prog --loops -f clangO0.nprof

# The pieces of a copied function are one, and its old body adds no loops.
hone optimize -q prog -f counts --disable inline
for file in prog.fdpr prog.instr; do
    expect_status 0 hone inspect -q $file --loops --json
    expect_json '[.rows[].function | select(test("sweep|main|clones"))] | sort ==
        ["main", "sweep", "sweep"]' stdout
    expect_status 0 hone inspect -q $file --cfg "$(start_of sweep__fdpr_old $file)" --json
    expect_json '.function == "sweep"' stdout
done

# A loop is still one when a call in it is inlined. The inlined body's loops are its callee's.
hone optimize -q prog -f counts
expect_status 0 hone inspect -q prog.fdpr --loops --json
expect_json '[.rows[].function | select(test("sweep|main"))] | sort ==
    ["main", "sweep", "sweep", "sweep", "sweep"]' stdout
