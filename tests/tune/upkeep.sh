# A folder follows its originals through an upgrade, also one that gives a library another name.
. "$TESTS/tune/common.bash"

need_mount_namespace
build_library libspin.so spin.c -Wl,-soname,libspin.so
build_with_libraries work.c -DWITH_LIBRARY libspin.so
mv libspin.so libspin.so.1.0
ln -s libspin.so.1.0 libspin.so
tune_prog -q --binary libspin.so.1.0 -- ./prog

# states EXPECTED: of the program and the library.
states() {
    expect_status 0 hone status --json hone.out
    expect_equal "$(jq -r '[.rows | sort_by(.name) | reverse | .[].state] | join(" ")' stdout)" "$1"
}

states 'current current'
expect_json 'all(.rows[]; .checked and (.measured | not))' stdout
hone apply -q hone.out
states 'applied applied'
expect_error 'undo' hone drop hone.out prog

rm prog libspin.so libspin.so.1.0
build_library libspin.so spin.c -Wl,-soname,libspin.so -fstack-protector-all
build_with_libraries work.c -DWITH_LIBRARY libspin.so -fstack-protector-all
mv libspin.so libspin.so.1.1
ln -s libspin.so.1.1 libspin.so
./prog >expected
states 'changed missing'

hone refresh -q hone.out
states 'current current'
expect_json 'all(.rows[]; .verdict == "kept" and (.checked | not))' stdout
has_symbol collatz__fdpr_old hone.out/files/prog
same_output hone run -- ./prog
runs_copy hone.out/files/prog hone run -- ./prog print-size
hone run -- cmp libspin.so.1.1 hone.out/files/libspin.so.1.0

cp prog upgraded
hone apply -q hone.out
hone apply -q --undo hone.out
expect_same_file prog upgraded

expect_error 'nothing: is not in hone.out' hone drop hone.out nothing
hone drop -q hone.out libspin.so.1.1
states current
expect_equal "$(cd hone.out && echo files/* profiles/*)" 'files/prog profiles/prog.nprof'

# One that cannot be rewritten any more runs as it is.
seq 1000 >>prog
expect_error payload hone refresh hone.out
runs_copy prog hone run -- ./prog print-size
