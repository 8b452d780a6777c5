# Taking a cell off a list prefetches the next, whatever address that has. Putting one on does not.
. "$TESTS/rewrite/passes/common.bash"

build free-list.c
train
optimize --disable inline
same_output
for function in take take_scrambled; do
    hot_code $function
    next=$(sed -n 's/.*prefetcht0 *(\(%[a-z0-9]*\))/\1/p' code)
    grep -A 1 prefetcht0 code >pair
    expect_match "mov +${next:-none}," pair
done
hot_code give
expect_no_match prefetch code

optimize
same_output
hot_code main
expect_match prefetcht0 code

optimize --disable prefetch
hot_code main
expect_no_match prefetch code
