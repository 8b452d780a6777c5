# An instruction within the first five bytes takes its own address: to find the GOT, or to jump there.
. "$TESTS/lib.sh"

build own-address-in-entry.c own-address-in-entry.S
rewritten main find_got
copied loop_by_pointer
survives_rewriting
