# Allocations are summed by the code that asked for them, to the totals that valgrind has.
. "$TESTS/trace/common.bash"

for link in -static-libstdc++ -shared-libgcc; do
    g++ -O2 -g $link "$HERE/programs/heap.cpp" -o prog
    traced --groups memory -- ./prog
    summarize memory
    expect_json '[.rows[] | select(.name == "leaks()") | [.count, .bytes, .unfreed_bytes, .peak_bytes]] |
        sort == [[1, 12, 12, 0], [1, 384, 384, 0], [7, 7000, 7000, 0]]' memory.json
    expect_row memory.json 'hoards()' '[.count, .bytes, .peak_bytes, .unfreed_bytes] == [100, 5e6, 5e6, 0]'
    expect_row memory.json 'grows()' '[.count, .bytes, .peak_bytes, .unfreed_bytes] == [10, 5500, 0, 0]'
    expect_row memory.json 'churns()' '.count == 20000 and (.site | test("heap.cpp:[0-9]+"))'
done

valgrind --run-libc-freeres=no --run-cxx-freeres=no ./prog 2>&1 | tr -d , >valgrind.log
expect_match "$(jq -r '"usage: \(.count) allocs .* \(.bytes) bytes"' memory.json)" valgrind.log
expect_match "in use at exit: $(jq .unfreed_bytes memory.json) bytes" valgrind.log

# Where frees are missing, nothing is said to have leaked.
traced --groups memory --max-rate 2000 -- ./prog
summarize memory
expect_json '.unfreed_bytes == null and all(.rows[]; .unfreed_bytes == null and .peak_bytes == null)' memory.json

traced --groups memory --disable free -- ./prog
summarize memory
expect_json '.unfreed_bytes == null' memory.json

# operator new may be in a library that only a plug-in needs.
g++ -O2 -g -shared -fPIC "$HERE/programs/heap.cpp" -o heap.so
traced --groups memory -- python3 -c 'import ctypes; ctypes.CDLL("./heap.so").main()'
summarize memory
expect_row memory.json 'churns()' '.count == 20000'

# It may be the plug-in's own. The site is never in a container of the standard library.
for level in -O0 -O2; do
    g++ $level -g -shared -fPIC "$HERE/programs/plug-in.cpp" -o plug-in.so
    traced --groups memory -- python3 -c 'import ctypes; assert ctypes.CDLL("./plug-in.so").stretches() == 1600'
    summarize memory
    expect_json '[.rows[] | select(.name == "stretches")] | (map(.count) | add) == 13 and all(.unfreed == 0)' memory.json
done

build heap-edges.c
traced --groups memory -- ./prog
summarize memory
expect_json '.peak_bytes == 9e6 and .bytes == 18e6' memory.json
