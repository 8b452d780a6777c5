# Frames that realign the stack describe themselves by DWARF expressions, and exceptions pass
# through.
. "$TESTS/lib.sh"

build stack-realignment.cpp
rewritten main aligned aligned_with_alloca forced
survives_rewriting
