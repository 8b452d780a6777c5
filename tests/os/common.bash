# shellcheck shell=bash
. "$TESTS/lib.sh"

export XDG_STATE_HOME=$PWD/state

# at_each_call CALLS SET_UP CHECK ARGUMENT...: runs hone between the other two, again and again. Each
# time another use of one of the system calls fails as on a full disk, or hone is killed at it.
# CHECK gets hone's status.
at_each_call() {
    local call fault n status
    strace -o /dev/null true || skip "tracing is forbidden here"
    for call in $1; do
        for fault in error=ENOSPC signal=KILL; do
            for ((n = 1; ; n++)); do
                "$2"
                status=0
                { ASAN_OPTIONS=$ASAN_OPTIONS:detect_leaks=0 strace -o calls -e "trace=$call" \
                    -e "inject=$call:$fault:when=$n" "$HONE" "${@:4}" >/dev/null || status=$?; } 2>said
                ((status == 0 || status == 1 || status == 137)) || fail "status $status: $(cat said)"
                echo "$call $fault $n: status $status"
                "$3" "$status"
                grep -Eq 'INJECTED|killed by SIGKILL' calls || break
                INJECTED=$((${INJECTED:-0} + 1))
            done
        done
    done
}
