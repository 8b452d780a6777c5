# .sframe gives the rows that .eh_frame does, for old code and new, where the loader looks for it.
. "$TESTS/lib.sh"

cat >frames.c <<'END'
#include <stdio.h>
#define KEPT __attribute__((noipa))
KEPT long wide(long n) { volatile long pad[9000]; pad[n & 7] = n; return n % 3 ? pad[n & 7] : 1; }
KEPT long varied(long n) { volatile long pad[n + 1]; pad[n] = wide(n); return pad[n] + n; }
int main(void)
{
    long sum = 0;
    for (long n = 0; n < 1000; n++) sum += varied(n);
    printf("%ld\n", sum);
}
END
gcc -O2 -Wa,--gsframe frames.c -o prog || skip "the assembler cannot write .sframe"
train
hone optimize -q prog --stress 1 --skip _start -o stressed
optimize --skip _start
strip -o stripped prog.fdpr
same_output ./stripped

# Each prints `address CFA frame-pointer` where one of those changes.
sframe_rows() { readelf --sframe "$1" | awk '$2 ~ /^[sf]p\+/ { print $1, $2, $3 }'; }
eh_frame_rows() {
    readelf --debug-dump=frames-interp "$1" | awk '
        / FDE / { start = substr($NF, 4, 16); last = "sp+8 u"; rows[start] = last; column = 0 }
        / CIE/ { start = "" }
        $1 == "LOC" { for (i = 1; i <= NF; i++) if ($i == "rbp") column = i }
        start && $2 ~ /^r[sb]p\+/ {
            sub(/rsp/, "sp", $2); sub(/rbp/, "fp", $2)
            row = $2 " " (column ? $column : "u")
            if (row != last) rows[$1] = last = row
        }
        END { for (address in rows) print address, rows[address] }' | sort
}
new_rows() { awk -v first="$(printf %016x "$(address_of _end prog)")" '$1 "" >= first'; }

sframe_rows prog >old
for output in stressed prog.fdpr; do
    sframe_rows $output >rows
    readelf --sframe $output | grep -o 'pc = [^,]*' | cut -c6- | xargs printf '%d\n' | sort -nc
    expect_equal "$(grep -xFf old rows)" "$(<old)"
    expect_equal "$(new_rows <rows)" "$(eh_frame_rows $output | new_rows)"
    expect_match "^0*$(address_of varied $output | cut -c3-) sp\+8 u" rows
done
expect_equal "$(sframe_rows stripped)" "$(<rows)"
readelf --segments --wide stripped >segments
expect_match '^ +[0-9]+ +\.sframe $' segments
