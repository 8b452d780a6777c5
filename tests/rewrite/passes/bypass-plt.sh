# Hot calls and tail calls go through the GOT, and not through a stub.
. "$TESTS/rewrite/passes/common.bash"

build_library libprice.so price-library.c
build_with_libraries prices.c libprice.so
train

optimize --disable inline
same_output
hot_code main
expect_match 'call +\*.*<price(@Base)?>' code
expect_no_match '<price@plt>' code
hot_code forwards
expect_match 'jmp +\*.*<price(@Base)?>' code

optimize --disable inline,bypass-plt
same_output
calls main price@plt
