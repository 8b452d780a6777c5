# A library's call to its own exported function is inlined, and LD_PRELOAD still replaces it.
. "$TESTS/rewrite/passes/common.bash"

[[ $LINKER != mold ]] || skip "mold's stubs pass a number to the loader, so they stay"
need_dynamic_linking
build_library libprice.so price-library.c
build_library libother.so price-interposer.c
build_with_libraries prices.c libprice.so
LD_PRELOAD=./libother.so ./prog >interposed
train_library libprice.so
optimize_library libprice.so
hot_code total libprice.so
expect_match '0xa\(%rdi\)' code
same_output ./prog
mv interposed expected
same_output env LD_PRELOAD=./libother.so ./prog
