# Coverage names the lines, functions and branches that ran, and genhtml reads it.
. "$TESTS/profile/common.bash"

build shop.c -g -O0
train
hone export prog.nprof --format lcov >prog.info
expect_match "^SF:$HERE/programs/shop.c$" prog.info
expect_match "^DA:$(line_of eighth),1000$" prog.info
expect_match "^DA:$(line_of never),0$" prog.info
expect_match "^BRDA:$(line_of sign),0,[01],8000$" prog.info
expect_match "^BRDA:$(line_of sign),0,[01],0$" prog.info
expect_match '^FNDA:2000,surcharge$' prog.info
expect_match '^FNDA:0,refund$' prog.info

# The same from a compressed, separate debug file.
objcopy --only-keep-debug --compress-debug-sections prog prog.debug
objcopy --strip-all --add-gnu-debuglink=prog.debug prog
train
hone export prog.nprof --format lcov -o separate.info
expect_same_file separate.info prog.info
rm prog.debug
expect_error 'prog: has no source lines' hone export prog.nprof --format lcov

command -v genhtml >/dev/null || skip "needs genhtml, from lcov"
expect_status 0 genhtml --branch-coverage prog.info -o html
expect_lines 0 stderr
expect_match 'functions.*\(6 of 7 functions\)' stdout
