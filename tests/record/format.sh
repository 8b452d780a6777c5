# A recording of version 1 stays readable, and a damaged one gives its intact part or a clear error.
. "$(dirname "$0")/common.bash"

fixture=$HERE/fixtures/version-1.data
fold "$fixture"
expect_lines 0 warnings
expect_same_file stacks "$HERE/fixtures/version-1.folded"
all=$(samples .)
size=$(stat -c %s "$fixture")

head -c $((size - 5)) "$fixture" >short.data
cp "$fixture" flipped.data
printf X | dd of=flipped.data bs=1 seek=$((size - 5)) conv=notrunc status=none
for damaged in short.data flipped.data; do
    fold $damaged
    expect_match "$damaged: is truncated or damaged at byte [0-9]+; using the [0-9]+ samples" warnings
    expect_true "$(samples .) > 0 && $(samples .) < $all"
done

head -c 20 "$fixture" >stub.data
expect_error 'stub.data: is truncated or damaged' hone report stub.data
printf 'HONEDATA\3\0\0\0' >future.data
expect_error 'version 3.*newer hone' hone report future.data
