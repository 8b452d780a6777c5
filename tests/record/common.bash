# What the tests of `hone record` share.
. "$TESTS/lib.sh"

export XDG_STATE_HOME=$PWD/state

need_sampling() { hone record -o probe.data -- true 2>probe.log || skip "$(cat probe.log)"; }

# Builds `forbid`, and skips the test if the timer cannot run under it.
need_timer() {
    compile forbid.c -o forbid
    ./forbid perf true || skip "seccomp filters are forbidden here"
    ./forbid perf "$HONE" record -o probe.data -- true 2>probe.log && return
    expect_match 'ptrace: Operation not permitted' probe.log
    skip "ptrace is forbidden here"
}

# fold [RECORDING]: writes its stacks to the file `stacks`, and any warnings to `warnings`.
fold() { hone export "${1:-hone.data}" --format folded >stacks 2>warnings; }

# samples REGEX: how many samples have a stack that matches.
samples() { { grep -E -- "$1" stacks || true; } | awk '{ sum += $NF } END { print sum + 0 }'; }

# expect_samples LEAST REGEX
expect_samples() { (($(samples "$2") >= $1)) || fail "under $1 of '$2' in:"$'\n'"$(cat stacks)"; }

# has_samples REGEX: true once a recording that is still being written has such a stack.
has_samples() { fold && (($(samples "$1") >= 20)); }

# The stacks of `prog plain signalled clocks realigned thread forked`.
expect_whole_stacks() {
    expect_samples 15 '(^|;)_start;.*;main;plain;spin'
    expect_samples 15 ';main;signalled;raise_with;.+;handler;spin'
    expect_samples 15 ';main;clocks;[^;]*clock_gettime;'
    expect_samples 15 ';main;realigned;realigned_by;spin'
    expect_samples 15 ';worker;spin'
    expect_samples 15 ';main;forked;spin'
    expect_no_match '\[cut\].*;spin [0-9]+$' stacks
}
