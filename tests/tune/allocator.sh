# Another allocator is tried only on request, within the limit on memory, and never for a program
# that brings its own.
. "$TESTS/tune/common.bash"

need_mount_namespace
build heap.c spin.c
build_library libfast.so allocator.c -DWASTE=1
build_library libgreedy.so allocator.c -DWASTE=2
cp prog other

tune_with() {
    expect_status 0 clocked tune -n 6 --json --named-only --binary prog "$@" -- \
        sh -c './prog; ./prog other || spend 300; spend 100'
}

tune_with --allocator ./libfast.so
expect_json '.heap == "libfast.so" and .rows[0].verdict == "kept"' stdout
hone run -- ./prog other
expect_status 1 hone run -- ./prog './other other'
strip -o stripped hone.out/files/prog
./stripped other
hone restore -q hone.out/files/prog -o restored
expect_same_file restored prog
mv libfast.so gone.so
expect_error 'libfast.so: the copies in hone.out need this allocator' hone apply hone.out
mv gone.so libfast.so

expect_error 'no such allocator' hone tune --allocator nothing -- ./prog
expect_error 'not a library with a malloc' hone tune --allocator ./other -- ./prog
expect_status 2 hone tune --max-memory much -- ./prog

build_with_libraries heap.c spin.c libgreedy.so
tune_with --allocator ./libfast.so
expect_json '.heap == null' stdout
expect_match 'libgreedy.so brings one' stderr

need_known_peak
cp other prog
tune_with --allocator ./libgreedy.so
expect_json '.heap == null' stdout
expect_match '^tried a heap with libgreedy.so: takes (1.9|2.0)[0-9] times' hone.out/manifest

# The limit also holds for a command that is smaller than hone.
build_library libhuge.so allocator.c -DWASTE=100
SMALL=1 tune_with --allocator ./libhuge.so
expect_json '.heap == null' stdout
expect_match '^tried a heap with libhuge.so: takes at least [0-9.]+ times' hone.out/manifest

# No copy can take half of the original's memory.
tune_with --max-memory 0.5 --no-heap
expect_equal "$(verdict_of prog)" larger
expect_match 'copying less' stderr
