# What people see, for a compiled loop and for one whose timeline is known.
. "$TESTS/lib.sh"
. "$TESTS/pipeline/common.bash"

cat >sum.c <<'END'
double sum(const double *values, long count)
{
    double total = 0;
    for (long i = 0; i < count; i++)
        total += values[i];
    return total;
}
END
gcc -O1 -g -shared -o sum.so sum.c
hone pipeline sum.so sum --cpu skylake >out
expect_match '^Loop at 0x[0-9a-f]+ in sum, sum.c:4$' out
expect_match '^4.00 cycles per iteration on skylake, limited by a dependency chain' out
expect_match '^\* +0x[0-9a-f]+ +1 +6\+4 +p2/3 p0/1 +addsd' out
expect_no_match Timeline out
hone pipeline sum.so --cpu skylake >out
expect_match ' 4.000 +a dependency chain +sum.c:4 +sum$' out

hone pipeline prog multiply_chain --cpu zen3 --timeline --intel >out
expect_match '^  1 \* IeeeR .*imul rax, rax$' out
expect_match '^  1 \* I===eeeR ' out
expect_match '^  3 \* \. I={13}eeeR ' out

analyse zen3 multiply_chain --iterations 20
expect_json '[.timeline[] | select(.instruction < 2) | .started] == [range(1; 120; 3)]' row
expect_json 'all(.timeline[]; .issued < .started and .finished <= .retired)' row
expect_json '[.timeline[].retired] | . == sort' row
hone pipeline prog multiply_chain --cpu zen3 --iterations 20 >out
expect_equal "$(grep -c '^cycle ' out)" 3
