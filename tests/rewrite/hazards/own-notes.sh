# A note stays where it is if the program refers to it, or if it may refer to the program.
. "$TESTS/lib.sh"

for way in BY_CODE BY_POINTER BY_OFFSET BY_HEADER; do
    build own-notes.c "-DWAY=$way"
    ./prog >expected
    hone optimize -q prog --stress 1 --only read_note
    has_symbol read_note__fdpr_old
    same_output
    rm prog.fdpr
done
rewritten main read_note
survives_rewriting
