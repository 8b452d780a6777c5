# What every shell test starts with:
#
#     . "$TESTS/lib.sh"
#
# tests/run starts a test in an empty folder, with $HONE and $TESTS set. Any command that fails
# ends the test, so write one check a line: in `a && b` or `! a`, the shell ignores a's failure.
set -Eeuo pipefail
shopt -s inherit_errexit
trap 'fail "status $? from: $BASH_COMMAND"' ERR

# The folder that has the test's programs: its own, or that of the common.bash that it starts with.
HERE=$(dirname "$0")

hone() { "$HONE" "$@"; }

fail() {
    local i
    trap - ERR
    echo "FAILED: $*" >&2
    for ((i = 1; i < ${#BASH_SOURCE[@]}; i++)); do
        echo "  at ${BASH_SOURCE[i]#"$TESTS"/}:${BASH_LINENO[i - 1]}" >&2
    done
    exit 1
}

# For what this machine or this variant cannot do, never for what hone gets wrong.
skip() {
    echo "skipped: $*"
    exit 77
}

# expect_status N COMMAND...: leaves COMMAND's output in the files `stdout` and `stderr`.
expect_status() {
    local expected=$1 status=0
    shift
    "$@" >stdout 2>stderr || status=$?
    ((status == expected)) || fail "status $status, not $expected, from: $*"$'\n'"$(cat stderr)"
}

# expect_error REGEX COMMAND...: status 1, and one line on standard error that matches.
expect_error() {
    local pattern=$1
    shift
    expect_status 1 "$@"
    expect_lines 1 stderr
    expect_match "$pattern" stderr
}

expect_equal() { [[ $1 == "$2" ]] || fail "got '$1', expected '$2'"; }
expect_match() { grep -Eq -- "$1" "$2" || fail "no '$1' in $2:"$'\n'"$(head -n 40 "$2")"; }
expect_lines() { (($(wc -l <"$2") == $1)) || fail "$2 is not $1 line(s) long:"$'\n'"$(cat "$2")"; }
expect_same_file() { cmp -- "$1" "$2" >&2 || fail "$1 and $2 differ"; }
expect_no_file() { [[ ! -e $1 ]] || fail "$1 exists"; }

expect_no_match() {
    local status=0
    grep -E -- "$1" "$2" >&2 || status=$?
    ((status == 1)) || fail "'$1' in $2"
}

# expect_json FILTER FILE: the jq filter gives true.
expect_json() {
    [[ -s $2 ]] || fail "$2 is empty"
    jq -e "$1" "$2" >/dev/null || fail "not true of $2: $1"$'\n'"$(head -c 2000 "$2")"
}

# expect_true EXPRESSION, in shell arithmetic.
expect_true() { (($1)) || fail "not true: $1"; }

# wait_until COMMAND...
wait_until() {
    local tries
    for ((tries = 0; tries < 1200; tries++)); do
        if "$@"; then return; fi
        sleep 0.05
    done
    fail "never true: $*"
}

# clocked ARGUMENT...: runs hone on a clock that only its commands move, by `spend MILLISECONDS`.
clocked() {
    if [[ ! -d .clock ]]; then
        mkdir .clock
        build_library .clock/clock.so clock.c
        # shellcheck disable=SC2016
        printf '#!/bin/sh\nhead -c "$1" /dev/zero >>.clock/ticks\n' >.clock/spend
        chmod +x .clock/spend
        touch .clock/ticks
    fi
    PATH=$PWD/.clock:$PATH hone_preloaded .clock/clock.so "$@"
}

# hone_preloaded LIBRARY ARGUMENT...: hone, with that library from the current folder.
hone_preloaded() {
    LD_PRELOAD=$PWD/$1 ASAN_OPTIONS=$ASAN_OPTIONS:verify_asan_link_order=0 "$HONE" "${@:2}"
}

AS_NOBODY=(setpriv --reuid=65534 --regid=65534 --clear-groups)

# as_user COMMAND...: as an ordinary user, who is nobody if the tests run as root.
as_user() { if ((EUID == 0)); then "${AS_NOBODY[@]}" "$@"; else "$@"; fi; }

# Lets that user write here, and run hone as ./tool.
admit_user() {
    cp "$HONE" tool
    chmod 777 .
}

# need_perf_events [PREFIX...]: for a test that the timer cannot stand in for.
need_perf_events() {
    "$@" "$HONE" record -o probe.data -- true 2>probe.log || skip "$(cat probe.log)"
    if grep -q 'with a timer' probe.log; then skip "perf_event_open is forbidden here"; fi
}

# Whether `unshare --user --map-root-user --mount` or, as root, `unshare --mount` is allowed.
need_mount_namespace() {
    in_mount_namespace true 2>/dev/null || skip "mount namespaces are forbidden here"
}

in_mount_namespace() {
    if ((EUID == 0)); then
        unshare --mount "$@"
    else
        unshare --user --map-root-user --mount "$@"
    fi
}

. "$TESTS/toolchain.sh"
. "$TESTS/rewriting.sh"
. "$TESTS/survival.sh"
. "$TESTS/rewritten-glibc.sh"
