# shellcheck shell=bash
. "$TESTS/lib.sh"

# machine_has FEATURE
machine_has() {
    hone doctor --json | jq -e --arg name "$1" '.rows[] | select(.name == $name) | .available' >/dev/null
}

# put FILE TEXT, in the mock sysfs.
put() {
    mkdir -p "$(dirname "sys/$1")"
    echo "$2" >"sys/$1"
}

# pmu NAME TYPE [FILE TEXT]...
pmu() {
    local folder=bus/event_source/devices/$1
    put "$folder/type" "$2"
    for ((i = 3; i < $#; i += 2)); do put "$folder/${!i}" "${*:i+1:1}"; done
}

# A machine with four CPUs, whose kernel is programs/kernel.c.
mock_machine() {
    build_library kernel.so kernel.c
    put devices/system/cpu/online 0-3
    put kernel/tracing/events/sched/sched_switch/id 300
}

# mocked ARGUMENT...: hone, on that machine.
mocked() {
    rm -f opened
    SYSFS_PATH=$PWD/sys hone_preloaded kernel.so "$@"
}

expect_opened() { printf '%s\n' "$@" | diff - opened >&2; }
