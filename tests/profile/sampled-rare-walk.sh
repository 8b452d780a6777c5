# A walk of the stack that no sample saw finds every frame, though the calls are inlined.
. "$TESTS/recording/common.bash"

calls() { disassemble_copy spin | grep -c "call.*<$1>" || true; }

build rare-walk.c -Wl,--build-id=0x01
hone record -q -F 2000 -o old.data ./prog >/dev/null
hone profile merge -q -o old.nprof --binary prog old.data

build rare-walk.c -Wl,--build-id=0x02
hone record -q -F 2000 ./prog >/dev/null
hone profile merge -q -o merged.nprof --binary prog hone.data
train
optimize
expect_equal "$(calls step) $(calls calling) $(calls outer)" '0 0 0'

./prog walk >walked
for profiles in hone.data merged.nprof 'old.nprof --match-stale' 'prog.nprof -f hone.data'; do
    # shellcheck disable=SC2086
    optimize -q -f $profiles
    expect_equal "$(./prog.fdpr walk)" "$(cat walked)"
    expect_equal "$(calls step) $(calls calling) $(calls outer)" '0 0 0'
done
