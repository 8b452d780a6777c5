# A function ends with a call, so its return address lies in the next function.
. "$TESTS/lib.sh"

build calls-that-never-return.cpp
rewritten checked give_up
survives_rewriting
