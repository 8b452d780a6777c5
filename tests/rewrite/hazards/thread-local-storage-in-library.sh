# A library reaches thread-local variables by padded calls, or by descriptors that keep every
# register.
. "$TESTS/lib.sh"

need_dynamic_linking
use_compiler gcc
for dialect in gnu gnu2; do
    build_library "lib$dialect.so" thread-local-variables.c "-mtls-dialect=$dialect"
    build_with_libraries thread-local-storage.c "lib$dialect.so"
    rewritten bump
    survives_rewriting "lib$dialect.so" ./prog
done
