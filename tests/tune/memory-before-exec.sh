# What hone's child takes before it becomes the command is not held against the copies.
. "$TESTS/tune/common.bash"

build -o prog work.c
build_library libswell.so swell.c
hone_preloaded libswell.so tune --no-measure --named-only --binary prog --json -- ./prog >stdout
expect_equal "$(verdict_of prog)" kept
