# A backtrace has every inlined frame: on a path that training never took, from the handler of a
# fault in a leaf, and with frame pointers.
. "$TESTS/rewrite/passes/common.bash"

need_glibc backtrace
for flags in -UCHAINED '-DCHAINED -fno-omit-frame-pointer'; do
    # shellcheck disable=SC2086
    build frames-seen.c $flags
    train
    inlines_unless_disabled main outer
    expect_match 0x111 code
    ./prog rare >expected
    expect_match '^fault' expected
    expect_match '^inner' expected
    same_output ./prog.fdpr rare
done
