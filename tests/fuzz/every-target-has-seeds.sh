# The seeds come from other tests' files, which may move.
. "$TESTS/lib.sh"

"$TESTS/fuzz/make-seeds" seeds
for source in "$TESTS"/fuzz/targets/*.c; do
    name=$(basename "$source" .c)
    [[ $(find "seeds/$name" -type f -size +0) ]] || fail "the target $name has no seed"
done
