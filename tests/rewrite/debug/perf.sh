# perf gives samples in a copy to the function and to its lines.
. "$TESTS/rewrite/debug/common.bash"

cat >spin.c <<'END'
volatile long sink;
int main(void)
{
    for (long i = 0; i < 50000000; i++) sink += i;
}
END
build spin.c -g
hone optimize prog --stress 1 >/dev/null
perf record -q --no-buildid-cache -e cpu-clock:u -o samples ./prog.fdpr || skip "perf cannot record"
perf report -i samples --stdio --sort symbol,srcline >lines 2>/dev/null
expect_match ' main(__fdpr_[0-9])? +spin\.c:4' lines
