# The start of a section is not a pointer to the section's first function.
. "$TESTS/rewrite/passes/common.bash"

build section-bounds.c
train
optimize -O3
has_symbol first__fdpr_old
same_output
