# What was recorded survives a crash and SIGKILL, even one that takes hone too.
. "$TESTS/trace/common.bash"

build dying.c
mkdir temporary
export TMPDIR=$PWD/temporary
is_tidy() { [[ -z $(ls -A temporary) ]]; }
expect_survived() {
    expect_calls step=1000
    expect_json ".status == $1 and (.cut | not)" calls.json
    expect_equal "$(outline --name main --name die)" "main( die( ? ?"
    wait_until is_tidy
}

expect_status 139 hone trace -F '*' -- ./prog crash
expect_survived 139
expect_status 137 hone trace -F '*' --flight-recorder 1M -- ./prog kill
expect_survived 137

rm hone.trace
setsid --fork --wait "$HONE" trace -F '*' -- ./prog group 2>/dev/null || true
wait_until is_complete
expect_survived null
