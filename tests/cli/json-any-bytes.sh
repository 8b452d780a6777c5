# JSON stays valid, and tables printable, whatever bytes a name holds.
. "$TESTS/lib.sh"

build work.c
objcopy --redefine-sym collatz=$'a"b\\c\e[1m\xff\xed\xa0\x80é' prog

expect_status 0 hone inspect prog --json
iconv -f UTF-8 -t UTF-16 stdout >/dev/null
expect_json 'any(.rows[]; .name == "a\"b\\c\u001b[1m\ufffd\ufffd\ufffd\ufffdé")' stdout

expect_status 0 hone inspect prog
expect_match 'a"b\\c\?\[1m\?{4}é$' stdout
