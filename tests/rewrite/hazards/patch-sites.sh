# A table lists places in the code that the program overwrites as it runs, as static keys do.
. "$TESTS/lib.sh"

build patch-sites.c patch-sites.S
rewritten main
left_alone keyed-by-address feature
survives_rewriting
