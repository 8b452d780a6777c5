# A kill before any step that changes a name leaves whole files, and either command finishes.
. "$TESTS/tune/apply/common.bash"

strace -o /dev/null true || skip "tracing is forbidden here"
metadata=$(describe)
kills=0

is_whole() { cmp -s "tree/$1" "before/$2" || expect_same_file "tree/$1" "hone.out/files/${2#*/}"; }

# killed_at CALL N ARGUMENT...: false once there is no Nth such call.
killed_at() {
    local status=0
    ASAN_OPTIONS=detect_leaks=0 strace -o /dev/null -e "inject=$1:signal=KILL:when=$2" \
        "$HONE" apply -q "${@:3}" || status=$?
    ((status == 0 || status == 137)) || fail "status $status"
    ((status == 137))
} 2>/dev/null

apply() {
    hone apply -q hone.out
    is_applied
}

undo() {
    hone apply -q --undo hone.out
    is_original
}

# kill_everywhere START FINISH [--undo]
kill_everywhere() {
    local call n
    for call in linkat rename; do
        for ((n = 1; ; n++)); do
            "$1"
            killed_at $call $n hone.out "${@:3}" || break
            kills=$((kills + 1))
            is_whole bin/prog bin/prog
            is_whole libexec/twin bin/prog
            is_whole lib/libspin.so lib/libspin.so
            expect_equal "$(find tree -type f | wc -l)" 3
            "$2"
            expect_equal "$(describe)" "$metadata"
        done
    done
}

kill_everywhere undo apply
kill_everywhere undo undo
kill_everywhere apply apply --undo
kill_everywhere apply undo --undo
expect_true "kills >= 24"
