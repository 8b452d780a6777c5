# A callee that never looks at the stack is inlined with no room for a return address.
. "$TESTS/rewrite/passes/common.bash"

if is_musl; then skip "its start-up files bring debug information, with which every call keeps its frame"; fi
build callees.c callees.S
train
inlines_unless_disabled calls_leaf leaf
expect_match 0x111 code
expect_no_match '%rsp' code

# One that may fault has its return address in its unwind rows alone, but for a shadow stack.
[[ $FEATURE != shadow-stack ]] || exit 0
inlined calls_loader loader
hot_code calls_loader
expect_no_match '%rsp|lea' code
readelf --debug-dump=frames prog.fdpr >frames
expect_match 'DW_CFA_val_expression: r16 .*DW_OP_breg16' frames
