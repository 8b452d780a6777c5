# Compressed sections are read, and their translations are compressed the same way.
. "$TESTS/rewrite/debug/common.bash"

build orders.c -g -o plain
for method in zlib zlib-gnu zstd; do
    objcopy --compress-debug-sections=$method plain prog
    tour_is_alike
    name=${method%-gnu}
    readelf -tW prog.fdpr | grep -A4 ' \.debug_info$' >header
    expect_match "${name^^}" header
done
