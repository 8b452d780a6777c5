# The original's debug file would mislead gdb, so an output has its own build ID and no link to
# that file.
. "$TESTS/lib.sh"

build switch-forms.c -g -Wl,--build-id
objcopy --only-keep-debug prog prog.debug
objcopy --strip-debug --add-gnu-debuglink=prog.debug prog
build_id() { readelf --notes "$1" | sed -n 's/.*Build ID: //p'; }
original_id=$(build_id prog)

check_output() {
    local id
    id=$(build_id "$1")
    [[ -n $id && $id != "$original_id" ]] || fail "the build ID is '$id'"
    readelf -SW "$1" >sections
    expect_no_match ' \.gnu_debuglink' sections
}
rewritten main checked
survives_rewriting
