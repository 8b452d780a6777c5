# musl cancels a blocked thread only if the interrupted pc lies between two labels.
. "$TESTS/lib.sh"

musl-gcc -O2 -static -I"$TESTS" -o prog \
    "$(source_path cancel-blocked-read.c)"
copied pthread_create
left_alone reads-own-code __syscall_cp_asm
survives_rewriting
