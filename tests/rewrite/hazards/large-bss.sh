# New code lies above a gigabyte of bss, and still reaches the old code and data.
. "$TESTS/lib.sh"

build large-bss.c -DGIGABYTES=1
rewritten main mark
survives_rewriting
expect_true "$(stat -c %s prog) < 100 * 1024 * 1024"
