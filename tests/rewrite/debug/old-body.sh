# Where a jump leads from the copy into the old body, breakpoints and variables work there too.
. "$TESTS/rewrite/debug/common.bash"

build detour.c -O0 -g
train
optimize -O1
has_symbol detour__fdpr_old
is_valid_dwarf prog.fdpr

printf '%s\n' "break $(at after detour.c)" run backtrace next 'info locals' "info symbol \$pc" \
    finish >script.gdb
debug prog.fdpr >session
expect_match '^#0 +detour \(amount=20\)' session
expect_match '^doubled = 41' session
expect_match '^detour.*_old .*in section \.hone\.old\.text' session
expect_match 'Value returned is .* = 41' session
