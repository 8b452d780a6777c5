# A caller that knows its callee keeps values in every register that the ABI lets a callee destroy.
. "$TESTS/lib.sh"

build live-registers.c live-registers.S
rewritten main keeps_registers frugal
survives_rewriting
