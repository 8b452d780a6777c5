# A function's address is the same wherever it comes from: code, data, or an offset in data.
. "$TESTS/lib.sh"

build pointer-equality.c pointer-equality.S
rewritten main in_table by_offset identify
survives_rewriting
