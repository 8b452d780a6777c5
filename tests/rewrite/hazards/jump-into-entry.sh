# Other functions, some left alone, jump into a function's first bytes, as mempcpy does into
# memmove.
. "$TESTS/lib.sh"

build jump-into-entry.c jump-into-entry.S
rewritten main
copied near_target far_target shared_target understood_jumper
survives_rewriting
