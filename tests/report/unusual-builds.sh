# Stacks, names and source are right for builds that are out of the ordinary.
. "$TESTS/record/common.bash"
need_sampling

cat >stir.h <<'END'
static inline __attribute__((always_inline)) unsigned long stir(unsigned long x, long n)
{
    while (n--) x = x >> 63 ? x * x + 1 : x / 7 + 3 * x + 11;
    return x;
}
END
cat >main.c <<'END'
#include "stir.h"
static volatile unsigned long odd, even;
__attribute__((noinline)) long inner(long n) { volatile long pad[20]; pad[1] = stir(n, n); return pad[1]; }
__attribute__((noinline)) long outer(long n) { volatile long pad[40]; pad[2] = inner(n); return pad[2] + 1; }
__attribute__((noinline)) void branchy(long n)
{
    for (unsigned long x = 1; n--; x = x * 2862933555777941757 + 13)
        if (x >> 63) odd += x / 7; else even ^= x % 11, even += 3;
}
int main(int count, char **words) { return count > 1 ? branchy(20000000), 0 : outer(40000000) == MARK; }
END
busiest() { hone record -q -- "$@" && hone report -q --json | jq -r '.rows | max_by(.self) | .name'; }

gcc -O2 -g -DMARK=1 -fno-asynchronous-unwind-tables -fomit-frame-pointer main.c -o prog
hone record -q -- ./prog
fold
expect_samples 15 ';main;outer;inner;stir'

touch -d '+1 hour' stir.h
hone report --by line --json >lines.json 2>notes
expect_match 'stir.h: is newer than the program' notes
expect_json '[.rows[] | select(.source) | [(.file | endswith("stir.h")), .source_edited]] | unique ==
    [[false, false], [true, true]]' lines.json
hone annotate -q >listing
expect_match 'stir.h \[edited since the build\]' listing
hone inspect -q prog --disasm inner >listing
expect_match '\[edited since the build\] while' listing

clang -O2 -DMARK=1 -fbasic-block-sections=all main.c -o prog
hone record -q -- ./prog branchy
hone report -q --json >report.json
expect_json '[.rows[] | select(.module == "prog" and .self > 2).name] == ["branchy"]' report.json

mkdir -p built/.dwz
gcc -O2 -g -DMARK=1 main.c -o built/prog
gcc -O2 -g -DMARK=2 main.c -o built/twin
dwz -m built/.dwz/common -M "$PWD/built/.dwz/common" built/prog built/twin
mv built shipped
expect_equal "$(busiest shipped/prog)" stir

{
    printf 'main;_Z4toilIJ'
    for ((i = 0; i < 200; i++)); do printf '6ColumnILi%dEE' $i; done
    echo 'EEvv 2'
    # shellcheck disable=SC2016
    echo 'main;_ZN50_$LT$mill..Gr$uf6$$udf$e$u20$as$u20$mill..Turn$GT$4turn17h0123456789abcdefE 1'
} >names.folded
hone report -q --json names.folded >report.json
expect_json '.rows[0].name | startswith("void toil<Column<0>, ") and endswith("Column<199> >()")' report.json
expect_json '.rows[1].name == "<mill::Größe as mill::Turn>::turn"' report.json

printf 'main;load 50 60\nmain;solve 210 795\n' >pair.folded
expect_error 'has two counts a line' hone report pair.folded
for ((i = 0; i < 3000; i++)); do echo "main;f$i 9000000000000000"; done >huge.folded
expect_error 'add up to more than' hone report -q huge.folded
hone stat -q -e task-clock:P -- true
