# A write to a file that a copy stands in for never reaches the copy.
. "$TESTS/tune/common.bash"

need_mount_namespace
build work.c
tune_prog -q -- ./prog
cp hone.out/files/prog copy
cp prog original

expect_status 1 hone run hone.out -- cp /bin/true prog
expect_match 'Read-only file system' stderr
# shellcheck disable=SC2016
PATH=$PWD:$PATH hone run --mirror hone.out -- sh -c 'cp -f /bin/true "$(command -v prog)"'
expect_same_file hone.out/files/prog copy
expect_same_file prog original
runs_copy copy hone run hone.out -- ./prog print-size
