# Where namespaces are forbidden, a mirror reaches programs, helpers and libraries.
. "$TESTS/tune/common.bash"

compile -o forbid forbid.c
mkdir bin lib libexec tmp
build_library lib/libspin.so spin.c
build -o libexec/prog work.c -DWITH_LIBRARY lib/libspin.so
build -o bin/front front.c
export PATH=$PWD/bin:$PATH LD_LIBRARY_PATH=$PWD/lib TMPDIR=$PWD/tmp
confined() { ./forbid namespaces "$HONE" "$@"; }

expect_status 0 confined tune --no-measure --json -- front
expect_match 'mirrored tree' stderr
expect_equal "$(verdict_of prog) $(verdict_of libspin.so)" 'kept kept'

runs_copy hone.out/files/prog confined run hone.out -- sh -c 'front print-size'
expect_status 5 confined run hone.out -- sh -c 'exit 5'
expect_status 143 confined run hone.out -- sh -c 'kill $$'
expect_status 127 confined run hone.out -- no-such-command
expect_equal "$(ls -A tmp)" ''

expect_status 1 confined tune --named-only --binary libexec/prog -- sh -c libexec/prog
expect_match 'no counts.*absolute path' stderr
