# Whatever is wrong with the debug information, the rewrite succeeds and the output runs.
. "$TESTS/rewrite/debug/common.bash"

build orders.c -g3 -o whole
./whole >expected
RANDOM=${SEED:-1}
readelf -SW whole | sed -En 's/.* \.debug_\w+ +PROGBITS +\w+ (\w+) (\w+) .*/\1 \2/p' >sections
expect_true "$(wc -l <sections) >= 6"
while read -r offset size; do
    for ((round = 0; round < ${ROUNDS:-4}; round++)); do
        cp whole prog
        for _ in 1 2; do
            printf -v byte '\\x%02x' $((RANDOM % 256))
            at=$((0x$offset + RANDOM % 0x$size))
            printf '%b' "$byte" | dd of=prog bs=1 seek=$at conv=notrunc status=none
        done
        hone optimize prog --stress 1 >/dev/null
        same_output
    done
done <sections
