# A setting of the heap that wins goes into the program's copy, though only its library is busy.
# It holds for no other program, yields to the user's, and survives apply.
. "$TESTS/tune/common.bash"

need_mount_namespace
[[ -d /sys/kernel/mm/transparent_hugepage ]] || skip "the kernel has no huge pages"
need_known_peak
build_library libspin.so spin.c
build_with_libraries heap.c libspin.so
cp prog other
expect_status 1 ./prog huge

expect_status 0 clocked tune -n 6 --json --max-memory 2 -- sh -c './prog; ./prog huge || spend 300; spend 100'
expect_json '(.heap | test("huge pages")) and .heap_ratio < 0.5 and .code_ratio > 0.9' stdout
expect_json '.memory_ratio > 0.9 and .memory_ratio < 2' stdout
expect_equal "$(verdict_of prog)" kept
hone run -- ./prog huge
expect_status 1 hone run -- ./prog './other huge'
expect_status 1 env GLIBC_TUNABLES=glibc.malloc.top_pad=4096 "$HONE" run -- ./prog huge
expect_status 1 env MALLOC_TRIM_THRESHOLD_=1 "$HONE" run -- ./prog huge
expect_status 1 hone run -- sh -c 'ulimit -v 4000000; ./prog huge'
build confine.c -o confine
if ./confine /bin/true; then expect_status 1 hone run -- ./confine ./prog huge; fi

# Where the heap's top is too thinly used for huge pages, its lower part still gets them.
# They cost nothing where the kernel gives them always, or has none.
expect_status 0 clocked tune -n 6 --json --max-memory 1.2 -- \
    sh -c 'SPARSE=1 ./prog; ./prog huge || spend 300; spend 100'
expect_json '(.heap | test("huge pages")) and .memory_ratio < 1.2' stdout
if grep -q 'huge pages.*: takes' hone.out/manifest; then
    expect_match 'huge pages.*for its lower part: faster' hone.out/manifest
fi

# Only files of this folder may be replaced.
expect_status 0 clocked tune -n 6 --max-memory 2 --named-only --binary prog -- \
    sh -c './prog; ./prog huge || spend 300; spend 100'
expect_match 'to a heap with huge pages' stdout
hone apply -q hone.out
./prog huge
hone apply -q --undo hone.out
expect_same_file prog other

# One that wins nothing leaves no trace.
expect_status 0 clocked tune -n 6 --json --max-memory 2 --named-only --binary prog -- sh -c './prog; spend 100'
expect_json '.heap == null and .rows[0].verdict == "unproven"' stdout

# The unproven copy is there, for those who ask.
hone run -q -- cmp prog other
hone run --unproven -- cmp prog hone.out/files/prog
hone adopt -q hone.out
hone run -- cmp prog hone.out/files/prog
expect_error 'no unproven copy' hone adopt hone.out
