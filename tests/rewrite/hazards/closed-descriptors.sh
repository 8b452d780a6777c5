# A daemon finds descriptors, errno and signals untouched, then closes everything and changes
# folder.
. "$TESTS/lib.sh"

build closed-descriptors.c
rewritten main after_closing
survives_rewriting
