# A recording serves as the profile of any file in it, wherever that file now is.
. "$TESTS/sampled/common.bash"

calls_step() { disassemble_copy spin | grep -c 'call.*<step>' || true; }

build busy.c
hone record -q -F 2000 ./prog long >expected
expect_status 0 hone optimize prog -f hone.data --json
expect_json '.samples > 20 and .matched_share > 0.99' stdout
expect_match 'estimated from [0-9]+ samples' stderr
same_output
has_symbol spin__fdpr_old
expect_equal "$(calls_step)" 0

strip -o renamed prog
mv prog old
hone optimize -q renamed -f hone.data
same_output ./renamed.fdpr
expect_error 'has no samples in' hone optimize /bin/true -f hone.data
expect_error 'name one with --binary' hone profile show hone.data

build busy.c -DWALKS
expect_error 'another build of' hone optimize prog -f hone.data
hone profile merge -q -o old.nprof --binary old hone.data

# Samples cannot show that the stack is never walked. Counts can.
hone record -q -F 2000 ./prog long >/dev/null
hone profile merge -q -o merged.nprof --binary prog hone.data
train
optimize
expect_equal "$(calls_step)" 0
for profiles in hone.data merged.nprof 'old.nprof --match-stale' 'prog.nprof -f hone.data'; do
    # shellcheck disable=SC2086
    optimize -q -f $profiles
    same_output
    expect_equal "$(calls_step)" 1
done
