# A running process, with the threads that it has and the children that it will have; and all CPUs.
. "$TESTS/stat/common.bash"
need_perf_events
build touch.c

mkfifo input said
./prog 3000 wait <input >said &
target=$!
exec 3>input
read -r <said
# The first interval shows that counting has begun.
"$HONE" stat -p $target -I 10 -e faults -o counts.json >shown 3>&- &
counter=$!
wait_until test -s shown
exec 3>&-
wait $counter $target
expect_json '.scope == "process" and .rows[0].count > 6000 and .rows[0].count < 6400' counts.json
expect_json '.intervals[0].rows[0].count < 100' counts.json
expect_error "no process $target" hone stat -p $target

# Being told to stop gives the counts, and leaves the process alone.
sleep 100 &
target=$!
rm shown
"$HONE" stat -p $target -I 10 -e faults >shown &
counter=$!
wait_until test -s shown
kill $counter
wait $counter
expect_match "^Counts of process $target" shown
kill $target

if machine_has 'whole-system events'; then
    hone stat --json -a -e faults ./prog 3000 >out
    expect_json '.scope == "cpus" and .rows[0].count > 6000' out
else
    expect_error 'not permitted' hone stat -a true
fi

# The kernel drops the counters of a program that it may not be watched in, and they read as zero.
((EUID == 0)) || exit 0
chown 65534 prog
chmod u+s prog
hone stat --json -e faults,migrations ./prog 1000 >out
expect_json '.rows[0].count > 2000 and .rows[0].from_rusage and .rows[1].count == null' out
