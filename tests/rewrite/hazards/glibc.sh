# A program that leans on the C library runs on rewritten copies of it, or with one linked in.
. "$TESTS/lib.sh"

if is_musl; then skip "is about glibc"; fi
if is_static && [[ $FEATURE == large-model ]]; then
    skip "not every linker resolves the large model's calls of indirect functions"
fi
if ! is_static; then KIND=glibc; fi
build glibc.c -fno-builtin
rewritten main compare
if is_static; then copied __vfprintf_internal _int_malloc; fi
survives_rewriting
if ! is_static; then
    has_symbol qsort_r__fdpr_old "$GLIBC/optimized/libc.so.6"
    has_symbol regcomp__fdpr_old "$GLIBC/stressed/libc.so.6"
fi
