# A program linked with -pg writes the same calls to gmon.out once it is optimized.
. "$TESTS/lib.sh"

cat >counted.c <<'END'
__attribute__((noipa)) long step(long n) { return n % 3 ? n : 1; }
int main(void)
{
    long sum = 0;
    for (long n = 0; n < 123456; n++) sum += step(n);
    return sum == 0;
}
END
for link in -pie -static; do
    gcc -O2 -pg $link counted.c -o named
    strip -o prog named
    train
    hone optimize prog --json >summary.json
    expect_match profiles-itself summary.json
    rm gmon.out
    ./prog.fdpr
    gprof --brief --flat-profile named >flat
    expect_match ' 123456 .* step$' flat
    rm prog.*
done

# Code that is only compiled so, as for uftrace, is copied.
gcc -O2 -pg -c counted.c
gcc counted.o -o prog
train
optimize
has_symbol step__fdpr_old
./prog.fdpr
