# A function whose tables pass a limit is left alone, or runs on in its old body.
. "$TESTS/lib.sh"

reason_for() { jq -c --arg name "$1" '.rows[] | select(.name == $name)' functions >reason; }

build long-table.c long-table.S many-types.S nested-switches.S
hone inspect --json prog >functions
for name in too_many_types endless_actions; do
    reason_for $name
    expect_match exception-table reason
done
reason_for too_deep
expect_match too-large reason

train
expect_equal "$(cat expected)" '1 1 2'
hone optimize -q --stress 1 prog
same_output
for name in many_types deep choose; do
    has_symbol "${name}__fdpr_old"
done
