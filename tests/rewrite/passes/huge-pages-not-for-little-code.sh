# Little hot code stays on ordinary pages.
. "$TESTS/rewrite/passes/common.bash"

build jumps.c jumps.S
train
optimize
expect_equal "$(new_code_alignment prog.fdpr)" 4096
run_refusing_madvise ./prog.fdpr
expect_lines 0 stderr
