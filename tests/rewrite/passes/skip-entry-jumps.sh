# A hot indirect call passes over the jump at its target's old entry. Targets that were not copied,
# or are in another file, are still reached.
. "$TESTS/rewrite/passes/common.bash"

# Whether the program executes any instruction at common's old address.
runs_old_entry() {
    valgrind -q --tool=callgrind --dump-instr=yes --compress-pos=no --callgrind-out-file=counts \
        ./prog.fdpr >/dev/null
    grep -q -i "^$(printf '0x%x' "0x$(nm prog.fdpr | awk '$3 == "common__fdpr_old" { print $1 }')") " counts
}

KIND=no-pie build dispatch.c
train
./prog others >expected

optimize --disable inline,promote-calls --enable skip-entry-jumps
same_output ./prog.fdpr others
has_symbol common__fdpr_old
if runs_old_entry; then fail "the call went by way of the old entry"; fi

optimize --disable inline,promote-calls
same_output ./prog.fdpr others
runs_old_entry || fail "the call did not go by way of the old entry"
