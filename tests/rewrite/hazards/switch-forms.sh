# The compiler's jump tables: plain, with no bounds check, masked, in a loop, and nested.
. "$TESTS/lib.sh"

build switch-forms.c
rewritten main checked unchecked masked in_loop nested
survives_rewriting
