# New code lies above a gigabyte of bss, and still reaches the old code and data.
. "$TESTS/lib.sh"

build large-bss.c -DGIGABYTES=1
rewritten main mark
survives_rewriting
# gold leaves no room for a header there, and headers that stand apart lie beyond the bss.
[[ $LINKER,$KIND == gold,static-musl ]] || expect_true "$(stat -c %s prog) < 100 * 1024 * 1024"
