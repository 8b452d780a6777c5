# Edges and loops of known shapes, in text, in JSON and for Graphviz.
. "$TESTS/api/common.bash"

loops_of() { expect_status 0 hone inspect -q "${2:-prog}" --loops --function "$1" --json; }

build shapes.S
first=$(start_of two_entries_first prog)
second=$(start_of two_entries_second prog)
loops_of two_entries
expect_json "[.rows[] | [.address, .entries, .irreducible, .blocks, .exits]] ==
    [[\"$first\", 2, true, 2, 2]]" stdout
loops_of no_loop
expect_json '.rows == []' stdout
loops_of padded
expect_json '[.rows[] | [.entries, .irreducible]] == [[1, false]]' stdout

expect_status 0 hone inspect prog --cfg "$second"
expect_match "^$first .* $second next back, 0x[0-9a-f]+ taken\$" stdout
expect_status 0 hone inspect prog --cfg open_jump --json
expect_json '.complete == false' stdout
expect_match 'edges may be missing' stderr

expect_status 0 hone inspect prog --calls two_entries --json
expect_json '[.rows[] | [.role, .name, .tail_call]] == [["caller", "padded", true]]' stdout
expect_status 0 hone inspect prog --calls dies --json
expect_json '[.rows[].name] == ["dies_by_jump", "abort@plt"]' stdout

# The C library's start files have indirect jumps and no unwind entries, but no loops.
for KIND in no-pie pie; do
    build counted.c -s
    expect_status 0 hone inspect -q prog --loops --json
    expect_json '.rows | length == 4' stdout
done

for way in no-pie:O0 pie:O2; do
    KIND=${way%:*} LEVEL=${way#*:}
    compile -c machines.cpp -g "-f$KIND"
    build machines.o -lstdc++
    loops_of threaded
    expect_json '.rows | any(.depth == 1 and .blocks >= 2)' stdout
    loops_of retry
    expect_json '.rows | length == 1' stdout
done
expect_status 0 hone inspect prog --cfg retry --json
expect_json '.complete and ([.rows[].successors[].kind] | index("exception") != null)' stdout

for function in retry attempt threaded; do
    hone inspect prog --cfg "$function" --dot | dot -Tplain >drawn
    expect_status 0 hone inspect prog --cfg "$function" --json
    expect_json "[.rows[]] | length == $(grep -c ^node drawn)" stdout
    expect_json "[.rows[].successors[]] | length == $(grep -c ^edge drawn)" stdout
done

# A cold part is its function's, with or without symbols, in whatever order a linker puts them.
for linker in bfd gold lld mold; do
    build machines.o -lstdc++ "-fuse-ld=$linker"
    objcopy --strip-all prog bare
    for file in prog bare; do
        expect_status 0 hone inspect $file --cfg "$(start_of split.cold prog)" --json
        expect_json ".address == \"$(start_of split prog)\"" stdout
        expect_json ".rows[] | select(.address == \"$(start_of split.cold prog)\") | .depth == 1" stdout
    done
done
