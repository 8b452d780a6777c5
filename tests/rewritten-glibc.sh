# Rewritten copies of the system's C library, for programs to load through LD_LIBRARY_PATH.

# tests/matrix names one folder for all its tests, since the copies take seconds to make.
GLIBC=${GLIBC:-$PWD/glibc}

# Fills $GLIBC/instrumented, $GLIBC/optimized and $GLIBC/stressed, unless another test has.
rewrite_glibc() {
    mkdir -p "$GLIBC"
    (
        cd "$GLIBC" || exit
        flock 9
        [[ -e ready ]] || make_glibc_copies
    ) 9>"$GLIBC/lock"
}

make_glibc_copies() {
    local libc mode
    libc=$(gcc -print-file-name=libc.so.6)
    mkdir -p instrumented optimized stressed
    gcc -O1 -fno-builtin -pthread -D_GNU_SOURCE -I"$TESTS" -o trainer \
        "$TESTS/rewrite/hazards/programs/glibc.c"

    hone instrument "$libc" -o instrumented/libc.so.6 -f "$PWD/libc.nprof" >/dev/null
    LD_LIBRARY_PATH=$PWD/instrumented ./trainer >/dev/null
    hone optimize "$libc" -f libc.nprof -o optimized/libc.so.6 >/dev/null
    hone optimize "$libc" --stress "${SEED:-1}" -o stressed/libc.so.6 >/dev/null

    for mode in instrumented optimized stressed; do
        LD_LIBRARY_PATH=$PWD/$mode LD_TRACE_LOADED_OBJECTS=1 ./trainer >loaded
        expect_match "/$mode/libc.so.6" loaded
    done
    touch ready
}
