# The original can be had back when the build ID's note has moved, whatever bytes it then covers.
. "$TESTS/lib.sh"

note_offset() { readelf -SW "$1" | sed -n 's/.* \.note\.gnu\.build-id  *NOTE  *[0-9a-f]* \([0-9a-f]*\) .*/\1/p'; }

echo 'int main(void) { return 0; }' >main.c
# The first ID's complement, and the second ID itself, equal the zeros that lie around the note.
for byte in ff 00; do
    gcc -O2 main.c -o prog "-Wl,--build-id=0x$(printf "$byte%.0s" {1..20})"
    hone instrument -q prog
    ./prog.instr
    hone optimize -q prog
    ./prog.fdpr
    for file in prog.instr prog.fdpr; do
        expect_true "0x$(note_offset $file) != 0x$(note_offset prog)"
        hone restore -q $file -o restored
        expect_same_file prog restored
        rm restored
    done
    rm prog.nprof
done
