# A mutex that cannot be recovered, and an empty write to no stream, do as they do untraced.
. "$TESTS/trace/common.bash"

build corners.c
traced -- ./prog
expect_calls pthread_mutex_lock=4 fwrite=1
