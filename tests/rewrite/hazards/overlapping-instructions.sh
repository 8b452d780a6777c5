# Branches land inside instructions: past a lock prefix, and in an immediate.
. "$TESTS/lib.sh"

build overlapping-instructions.c overlapping-instructions.S
rewritten main increment
left_alone overlapping hidden_return
survives_rewriting
