# A pointer that a packed relocation sets is moved too.
. "$TESTS/rewrite/passes/common.bash"

build pointers.c -Wl,-z,pack-relative-relocs
readelf -d prog >tags
expect_match '\(RELR\)' tags
train
optimize -O3
same_output
has_symbol target__fdpr_old
points_to target
