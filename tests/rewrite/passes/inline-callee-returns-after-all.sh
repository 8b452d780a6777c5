# A library's hook aborts, but the program replaces it with one that returns.
. "$TESTS/rewrite/passes/common.bash"

need_dynamic_linking
# Clang takes the library's own hook for the only one, and lets nothing follow the call.
use_compiler gcc
build_library libhook.so error-hook-library.c
build_with_libraries error-hook.c libhook.so
./prog fail >expected-failing
expect_match forgiven expected-failing
train_library libhook.so
optimize_library libhook.so
has_symbol sum_from__fdpr_old libhook.so
same_output ./prog
mv expected-failing expected
same_output ./prog fail
