# Much hot code gets a 2 MB page and asks for it, stripped or not, and runs on if that is refused.
# Under a seccomp filter it does not ask.
. "$TESTS/rewrite/passes/common.bash"

build much-code.c much-code.S
train

optimize
expect_equal "$(new_code_alignment prog.fdpr)" $((2 << 20))
strip -o prog.stripped prog.fdpr
for file in prog.fdpr prog.stripped; do
    same_output "./$file"
    run_refusing_madvise "./$file"
    expect_equal "$(<stderr)" "0 $((2 << 20))"
done

build confine.c -o confine
if ./confine /bin/true; then same_output ./confine ./prog.fdpr; fi

optimize --disable huge-pages
expect_equal "$(new_code_alignment prog.fdpr)" 4096
run_refusing_madvise ./prog.fdpr
expect_lines 0 stderr
