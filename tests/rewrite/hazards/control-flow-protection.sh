# Under CET an indirect branch must land on endbr64 or be marked notrack, and the file says so in a
# note.
. "$TESTS/lib.sh"

# The system's start files lack the note, so the linker must be told to write it. gold cannot.
flags=(-fcf-protection=full)
if [[ $LINKER != gold ]]; then flags+=("-Wl,-z,shstk"); fi
build control-flow-protection.c "${flags[@]}"
properties() { readelf --notes "$1" | sed -n 's/.*Properties: //p'; }
original_properties=$(properties prog)

check_output() {
    expect_equal "$(properties "$1")" "$original_properties"
    [[ $1 == */full* && $2 != instrumented ]] || return 0
    disassemble_copy dispatch "$1" >copy
    expect_match 'notrack jmp' copy
}
rewritten main callback dispatch
survives_rewriting
