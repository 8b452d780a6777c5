# An ordinary user can trace, and root's trace can follow a change of user.
. "$TESTS/trace/common.bash"

build counting.c
admit_user

as_user ./tool trace -q -F inner -g sync -- ./prog 2 100 >stdout
expect_calls inner=400 pthread_mutex_lock=200
expect_equal "$(stat -c %a hone.trace)" 600

if ((EUID == 0)); then
    traced --user 65534 --module ./prog -- "${AS_NOBODY[@]}" ./prog 2 10
    expect_calls inner=40
    # Nobody else can reach the buffers, and the program runs all the same.
    traced --module ./prog -- "${AS_NOBODY[@]}" ./prog 2 10
    expect_calls inner=0
fi
