# Merging never harms a live profile or an input, and a damaged result is not read.
. "$TESTS/profile/common.bash"

build shop.c
build -o other shop.c -DEDITED
train
hone instrument -q other
cp prog.nprof before

expect_error 'prog.nprof: is a live profile' hone profile merge -o prog.nprof prog.nprof
expect_error 'prog: is a program' hone profile merge -o prog --binary prog prog.nprof
expect_error 'other.nprof: .*another binary' hone profile merge -o out prog.nprof other.nprof
expect_error 'missing: No such file' hone profile merge -o out prog.nprof missing
expect_status 2 hone profile merge prog.nprof
for weights in 1 1,2,3 1,0 1,-2 1,nan 1,inf 1,x ''; do
    expect_status 2 hone profile merge -o out --weights "$weights" prog.nprof prog.nprof
done
expect_no_file out
expect_same_file prog.nprof before

hone profile merge -q -o out prog.nprof
expect_error 'out: is a merged profile' hone profile reset out
expect_equal "$(calls_of price_of out)" 8000

head -c -1 out >shorter
expect_error 'shorter: .*damaged' hone profile show shorter
printf 'xxxx' | dd of=out bs=1 seek=120 conv=notrunc status=none
expect_error 'out: .*damaged' hone profile show out
