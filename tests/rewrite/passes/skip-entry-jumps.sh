# A function stays where it is if getting into its copy, or staying there, would take more jumps
# than the copy saves. The summary's figures count it as it is.
. "$TESTS/rewrite/passes/common.bash"

summarize() {
    validly optimize prog --json "$@" >summary.json
    nm prog.fdpr >symbols
}
no_gain() { jq '.rows[] | select(.reason == "no-gain") | .functions' summary.json; }

LEVEL=O2 build threaded.c
train 1000000
summarize
same_output ./prog.fdpr 1000000
expect_equal "$(no_gain)" 1
expect_no_match interpret__fdpr_old symbols
has_symbol scramble__fdpr_old
expect_json '.taken_branches_after > 15000' summary.json
summarize --disable skip-entry-jumps
same_output ./prog.fdpr 1000000
has_symbol interpret__fdpr_old

# In a file that was laid out by a profile, only what still gains is copied.
rm prog.nprof
LEVEL=O2 build laid-out.cpp
train
summarize
same_output
expect_true "$(no_gain) >= 200"
expect_no_match 'straight.*__fdpr_old' symbols
has_symbol winding__fdpr_old

rm prog.nprof
train detours
summarize
same_output ./prog.fdpr detours
expect_equal "$(no_gain)" 0
expect_match 'straight.*__fdpr_old' symbols
