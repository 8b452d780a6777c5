# A program may look for a payload at the end of its own file. Zeros there are only padding.
. "$TESTS/lib.sh"

echo 'int main(void) { return 42; }' >main.c
build main.c
head -c 100 /dev/zero >>prog
hone optimize prog --stress 1 -o padded >/dev/null
expect_status 42 ./padded

echo payload >>prog
expect_status 42 ./prog
refused prog 'payload.*appended'
