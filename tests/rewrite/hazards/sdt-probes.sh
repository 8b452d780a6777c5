# A static probe's note names the address of a nop, and a debugger must stop in the copy too.
. "$TESTS/lib.sh"

build sdt-probes.c -idirafter /usr/include/x86_64-linux-gnu

check_output() {
    gdb -nx -batch -ex 'break -probe-stap test:step' -ex 'ignore 1 1000' -ex run \
        -ex 'info breakpoints' "$1" >session 2>&1
    expect_match 'already hit 20 times' session
}
rewritten main step
survives_rewriting
