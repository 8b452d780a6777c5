# A table of labels names an instruction within the function's first five bytes.
. "$TESTS/lib.sh"

build label-in-entry.c label-in-entry.S
rewritten main
copied run_program
survives_rewriting
