# Counts take in threads and children, are right, and equal those of perf stat.
. "$TESTS/stat/common.bash"
need_perf_events
build touch.c

count() { jq --arg name "$1" '.rows[] | select(.event == $name) | .count' counts.json; }
perf_count() { awk -F, -v name="$1" '$3 == name { print $1 }' perf.csv; }

hone stat -q -o counts.json -e page-faults:u,minor-faults:u -- ./prog 3000
expect_true "$(count page-faults:u) > 6000 && $(count page-faults:u) < 6400"
perf stat -x, -o perf.csv -e page-faults:u,minor-faults:u -- ./prog 3000
for event in page-faults:u minor-faults:u; do
    difference=$(($(count $event) - $(perf_count $event)))
    expect_true "${difference#-} <= 30"
done

machine_has tracepoints || exit 0
event=syscalls:sys_enter_getppid
hone stat -q -o counts.json -e 'syscalls:sys_enter_getpp*' -- ./prog 3000
expect_equal "$(count $event)" 6000
# perf would mount tracefs for the whole machine.
if in_mount_namespace perf stat -x, -o perf.csv -e $event -- ./prog 3000; then
    expect_equal "$(perf_count $event)" 6000
fi
