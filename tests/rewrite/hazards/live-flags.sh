# Flags are live across edges, calls, returns, jump tables and computed gotos.
. "$TESTS/lib.sh"

build live-flags.c live-flags.S
rewritten main three_way add_long overflows carry_in_and_out across_table across_goto \
    partly_written copy_backwards
survives_rewriting
