# No 32-bit offset reaches across three gigabytes of bss, so the file is refused.
. "$TESTS/lib.sh"

# A static C library cannot reach across it either.
need_dynamic_linking
use_compiler gcc
build large-bss.c -DGIGABYTES=3 -mcmodel=medium
expect_status 0 ./prog
refused prog 'bss|reach'
