# A FIPS module hashes its own code as it starts, and would find the entry jumps.
. "$TESTS/lib.sh"

echo '__attribute__((used)) const char NAME[32] = {1}; int main(void) { return 42; }' >main.c
build main.c -DNAME=ordinary
hone optimize prog --stress 1 >/dev/null
expect_status 42 ./prog.fdpr

for name in BORINGSSL_bcm_text_hash FIPS_text_start; do
    build main.c "-DNAME=$name"
    refused prog 'checks its own bytes'
done
