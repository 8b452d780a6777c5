# Tuning finds a child and its library, and they stand in only under `hone run`.
. "$TESTS/tune/common.bash"

need_mount_namespace
build_work_with_library
cp prog original
./prog >expected

expect_status 0 hone tune --no-measure --json -- sh -c './prog; true'
expect_equal "$(verdict_of prog) $(verdict_of libspin.so)" 'kept kept'
expect_match 'will run at least 3 more times' stderr
expect_equal "$(ls -A hone.out)" $'files\nmanifest\nprofiles'
expect_equal "$(calls_of collatz hone.out/profiles/prog.nprof)" 1

same_output hone run hone.out -- ./prog
runs_copy hone.out/files/prog hone run -- ./prog print-size
hone run hone.out -- cmp libspin.so hone.out/files/libspin.so
expect_same_file prog original
