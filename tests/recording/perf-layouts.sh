# Records are put in the order of time, and followed through remapping, fork and exec. A damaged file
# gives its intact part.
. "$TESTS/recording/common.bash"
make_up layouts

for data in file.data pipe.data packed-file.data packed-pipe.data; do
    hone report -q --json --by module $data >found
    expect_json '[.rows[] | [(.name | sub(".*/"; "")), .self, .total]] | sort == [["[ext4]", 1, 1],
        ["[kernel]", 0, 1], ["[unknown]", 1, 1], ["caller", 0, 2], ["first", 3, 3], ["second", 1, 1]]' found
    hone report -q --json --by process - <$data >found
    expect_json '[.rows[].self] | sort == [1, 1, 4]' found
    hone report -q --json --by module --event instructions $data >found
    expect_json '[.rows[] | [(.name | sub(".*/"; "")), .self]] | sort == [["caller", 0], ["second", 1]]' found
done
hone report file.data >text 2>&1
expect_match '5 .*lost|lost.* 5' text
hone report -q --json --by address file.data >found
expect_json 'any(.rows[]; .address == "0x4810" and .self == 2)' found

# The child's slices from before and after its exec do not overlap.
hone export -q file.data --format chrome >found
expect_json '[.traceEvents[] | select(.ph == "X" and .tid == 8)] |
    length == 2 and .[0].ts + .[0].dur <= .[1].ts' found

for data in file.data pipe.data; do
    head -c -60 $data >cut.data
    expect_status 0 hone report cut.data
    expect_match 'cut short; using the 6 samples that are intact' stderr
    head -c 110 $data >cut.data
    expect_error 'cut.data: .*(cut short|damaged)' hone report cut.data
done

# perf leaves the size of the data at 0 if it is killed.
cp file.data killed.data
head -c 8 /dev/zero | dd of=killed.data bs=1 seek=48 conv=notrunc status=none
expect_status 0 hone report killed.data
expect_match 'using the 7 samples' stderr

{ printf 2ELIFREP && tail -c +9 file.data; } >swapped.data
expect_error big-endian hone report swapped.data

python3 -B -c 'import sys; sys.path.append(sys.argv[1]); from perf_data import *
sys.stdout.buffer.write(as_pipe([attr(0)], compressed(record(68, bytes(8000)) * 10000)))' \
    "$HERE/programs" >bomb.data
expect_error 'expands beyond the limit' hone report bomb.data
