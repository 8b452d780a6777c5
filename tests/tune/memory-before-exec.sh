# What hone's child takes before it becomes the command is not held against the copies.
. "$TESTS/tune/common.bash"

build -o prog work.c
build_library libswell.so swell.c
LD_PRELOAD=$PWD/libswell.so ASAN_OPTIONS=${ASAN_OPTIONS:-}:verify_asan_link_order=0 \
    "$HONE" tune --no-measure --named-only --binary prog --json -- ./prog >stdout
expect_equal "$(verdict_of prog)" kept
