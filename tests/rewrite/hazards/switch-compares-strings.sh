# A case begins with a repeated comparison, which would keep the table jump's flags if it had no rounds.
. "$TESTS/lib.sh"

[[ $LEVEL != O0 ]] || skip "the index would need a test, which changes those flags"
[[ $FEATURE != large-model ]] || skip "a table of whole words is not cloned"
build switch-compares-strings.c
rewritten main keyword
survives_rewriting
