# Only the file that slows the command is dropped.
. "$TESTS/tune/common.bash"

need_mount_namespace
build_work_with_library

cp prog original
expect_status 0 clocked tune -n 1 --json --named-only --binary prog --binary libspin.so \
    -- sh -c './prog; cmp -s prog original || spend 1000'
expect_equal "$(verdict_of prog)" slower
expect_match 'trying each' stderr
expect_match '^rounds 1$' hone.out/manifest
expect_no_file hone.out/files/prog
runs_copy prog hone run -q hone.out -- ./prog print-size
