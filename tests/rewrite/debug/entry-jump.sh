# A call through a pointer passes the old entry. No breakpoint goes inside the jump there, each call
# stops once, and `step` follows it into the copy.
. "$TESTS/rewrite/debug/common.bash"

for compiler in gcc clang; do
    use_compiler $compiler
    build orders.c -O0 -g -fcf-protection
    train
    optimize -O1

    first=$(($(at pointer | cut -d: -f2) - 3))
    printf 'break orders.c:%d\n' $(seq $first $((first + 5))) >script.gdb
    printf 'run\n' >>script.gdb
    printf 'continue\n%.0s' {1..4} >>script.gdb
    debugs_alike prog.fdpr
    expect_match 'exited normally' session

    printf '%s\n' "break $(at indirect)" run step step backtrace >script.gdb
    debug prog.fdpr >session
    expect_match '^#0 +rounded \(value=15930\)' session
done
