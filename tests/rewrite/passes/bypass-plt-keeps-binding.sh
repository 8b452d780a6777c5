# A call that bypasses its stub is still bound lazily, and LD_PRELOAD still replaces its target.
. "$TESTS/rewrite/passes/common.bash"

build_library libprice.so price-library.c
build_library libother.so price-interposer.c
build_with_libraries prices.c libprice.so -Wl,-z,lazy
train
optimize
hot_code main
expect_no_match '<price@plt>' code

expect_status 0 env -u LD_BIND_NOW LD_DEBUG=bindings ./prog.fdpr
expect_same_file stdout expected
sed -n '/transferring control/,$p' stderr >late
expect_match 'binding file \./prog\.fdpr .*symbol .price.' late

LD_PRELOAD=./libother.so ./prog >expected
same_output env LD_PRELOAD=./libother.so ./prog.fdpr
