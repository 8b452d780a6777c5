# All CPUs, with the kernel's frames under the program's, and names that outlast the boot.
. "$(dirname "$0")/common.bash"
need_perf_events
if ! hone record -q -a -- true 2>stderr; then
    expect_match 'cannot sample the whole system: .*run as root' stderr
    skip "sampling the whole system is forbidden here"
fi

build shapes.c
./prog ready forever &
trap 'kill $!' EXIT
wait_until test -e ready
expect_status 0 hone record -a -- sh -c './prog plain; head -c 1000M /dev/zero >/dev/null'
fold
expect_samples 15 ';main;plain;spin'
expect_samples 1 ';main;forever;spin'
if ! grep -q kallsyms stderr; then
    expect_samples 3 'read;.*vfs_read'
fi
