# A profile whose header claims too much is refused.
. "$TESTS/fuzz/common.bash"

build plain.c
train
cp prog.nprof prog

plan_size=@48 counters=@56 sites=@64 shards=@72
for change in "$counters=$((2 ** 28 + 1))" "$sites=$((2 ** 28 + 1))"; do
    damaged +0 "$change"
    expect_error 'limit of 268435456 counters' hone profile show bad
done
for change in "$plan_size=-1" "$counters=$((2 ** 28))" "$shards=0" "$shards=65"; do
    damaged 1M "$change"
    expect_error 'truncated or damaged' hone profile show bad
done

echo '1 main 0 1 main 4 0 1' >huge.fdata
truncate -s 5G huge.fdata
build plain.c
expect_error 'limit of 4096 MiB' hone optimize prog -f huge.fdata
