# BOLT accepts an exported profile, and the one that BOLT makes gives hone's own counts.
. "$TESTS/profile/common.bash"

build shop.c -Wl,-q
train
hone export prog.nprof --format fdata -o exported.fdata
expect_status 0 llvm-bolt-22 prog -data exported.fdata -reorder-blocks=ext-tsp -o bolted
cat stdout stderr >log
expect_no_match 'invalid|stale|could not find' log
expect_match ' ([6-9]|1[0-9]) out of [0-9]+ functions .* non-empty execution profile' log
same_output ./bolted

llvm-bolt-22 prog -instrument -instrumentation-file="$PWD/bolt.fdata" -o counted >log 2>&1
same_output ./counted
for name in price_of sell boxes; do
    same_edges $name bolt.fdata --binary prog
done
optimize -f bolt.fdata
same_output
