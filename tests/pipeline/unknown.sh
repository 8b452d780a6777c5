# What the model does not know is said, never guessed.
. "$TESTS/lib.sh"
. "$TESTS/pipeline/common.bash"

unknown() {
    analyse "$1" "$2"
    expect_json '.cycles == null and .bottleneck == "unknown" and .timeline == null' row
    expect_json "[.instructions[].unknown | values] | length == 1 and (.[0] | test(\"$3\"))" row
}

unknown zen3 avx512 'no AVX-512'
unknown alderlake avx512 'no AVX-512'
unknown skylake atomic atomic
unknown zen4 x87 x87
unknown icelake system 'no figures'
analyse zen4 avx512
expect_json '.cycles == 1' row

hone pipeline prog system --cpu zen3 >out
expect_match '^No estimate for zen3' out
expect_match "^Unknown instruction .cpuid. at 0x" out

hone pipeline prog calling --cpu zen3 >out
expect_match '^At least [0-9.]+ cycles' out

analyse zen3 huge
expect_json '.cycles == null and (.notes[0] | test("6001 instructions"))' row

expect_error 'no pipeline model of the CPU zen2; name one of skylake, .*zen5' \
    hone pipeline prog wide --cpu zen2
expect_error missing hone pipeline prog missing --cpu zen3
expect_error 'no block of wide holds 0x1;' hone pipeline prog wide --block 1 --cpu zen3
expect_error 'common.bash' hone pipeline "$HERE/common.bash" --cpu zen3
expect_status 2 hone pipeline prog wide --block here
expect_status 2 hone pipeline prog wide --iterations 0

# Data among the code is no loop.
printf '.text\n.type table, @function\ntable: .fill 32, 1, 6\n.size table, 32\n' >table.s
gcc -shared -nostdlib -o table.so table.s
expect_status 0 hone pipeline table.so --cpu zen3 --json
expect_json '.rows == []' stdout
expect_match 'functions left out.*: 1' stderr
