# A landing pad lies within the first five bytes, and an exception reaches it in the old body too.
. "$TESTS/lib.sh"

build landing-pad-in-entry.cpp landing-pad-in-entry.S
copied call_with_cleanup
survives_rewriting
