# dladdr names each part of an exported function's copy, and nothing binds to those names.
. "$TESTS/lib.sh"

echo 'V1 { global: *; };' >versions
exports() { nm -D --format=just-symbols "$1"; }

# check COMPILER HASH-STYLE
check() {
    local output
    "$1" -O2 -shared -fPIC "-Wl,--hash-style=$2,--version-script=versions" \
        "$(source_path named-library.c)" -o libnamed.so
    "$1" -O2 -fPIE -pie "$(source_path named-user.c)" -L. -lnamed "-Wl,-rpath,$PWD" -o prog
    ./prog rare >expected
    expect_match '^weigh' expected
    expect_match '^measure$' expected
    expect_no_match '^0$' expected
    mv libnamed.so original

    hone instrument -q original -o libnamed.so -f "$1-$2.nprof"
    cp libnamed.so instrumented
    ./prog >/dev/null
    hone optimize -q original -f "$1-$2.nprof" -O2 -o O2
    hone optimize -q original -f "$1-$2.nprof" -O3 -o O3
    has_symbol weigh__fdpr_1 O2
    strip -o stripped O3
    for output in instrumented O2 O3 stripped; do
        cp --remove-destination $output libnamed.so
        same_output ./prog rare
        expect_equal "$(exports $output)" "$(exports original)"
    done
    rm instrumented O2 O3
}

check musl-gcc gnu
check musl-gcc both
check gcc sysv
check gcc gnu

for linker in bfd gold lld mold; do
    gcc -O2 -fuse-ld=$linker "$(source_path named-user.c)" -L. -lnamed "-Wl,-rpath,$PWD" -o prog
    same_output ./prog rare
done
