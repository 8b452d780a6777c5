# A collector looks frames up by return address, in tables of absolute and of relative keys, as
# OCaml's does.
. "$TESTS/lib.sh"

build return-address-table.c return-address-table.S
rewritten main
left_alone 'keyed-by-address|reads-own-code' absolute_caller relative_caller
survives_rewriting
