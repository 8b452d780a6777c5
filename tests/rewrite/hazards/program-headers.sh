# The grown program headers still tell the program, the loader and the kernel what they did before.
. "$TESTS/lib.sh"

build program-headers.c -Wl,-z,relro,--build-id
segments() { readelf -lW "$1" | awk '$1 ~ /^(GNU_STACK|GNU_RELRO|TLS)$/ { $2 = ""; print }'; }
original_segments=$(segments prog)

check_output() {
    expect_equal "$(segments "$1")" "$original_segments"
    expect_status 0 readelf --all --wide "$1"
    expect_lines 0 stderr
    # gdb finds unwind rules by the section's name, and would not look for a second one.
    expect_equal "$(grep -cE '\] \.eh_frame +' stdout)" 1
}
rewritten main visit
survives_rewriting
