# Bisecting a file finds each function whose copy breaks the command.
. "$TESTS/tune/common.bash"

build picky.c
expect_status 0 hone bisect prog --stress 1 -- ./prog
expect_match '^picky .*standard output' stdout
expect_match '^  --skip picky$' stdout

hone instrument -q prog
./prog.instr >/dev/null
expect_status 0 hone bisect prog --json -- ./prog both
expect_json '.cured and ([.rows[].name] | sort == ["fussy", "picky"])' stdout
expect_json '.rows[] | select(.name == "fussy") | .fault | test("status 7")' stdout

expect_error 'behaves the same' hone bisect -q prog --skip picky -- ./prog
expect_error 'succeeds with the original' hone bisect -q prog -- false
