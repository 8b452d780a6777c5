# Code finds its own address by a call, or keeps an argument in the bytes after a call.
. "$TESTS/lib.sh"

build own-return-address.c own-return-address.S
rewritten main
left_alone 'reads-own-code|return-address' call_and_pop
left_alone return-address through_thunk inline_argument
survives_rewriting
