# Wrong usage has status 2, and a file that will not do gets one line that says why.
. "$TESTS/report/common.bash"

for command in report annotate 'export --format folded'; do
    # shellcheck disable=SC2086
    expect_error 'hone.data: no such recording; .*hone record' hone $command
done

echo 'main;work 5' >stacks
while read -ra words; do
    expect_status 2 hone report stacks "${words[@]}"
    expect_lines 1 stderr
done <<'END'
--by lines
--language cobol
--tree --callers main
--callers main --callees main
--diff stacks --bottom-up
--diff stacks --callers main
--diff stacks --tree --sort total
--tree --sort self
--tree -f profile
--callers main --by loop
--sort calls
--from soon
--from -1
--from nan
--from 2 --to 1
--min-share 101
--depth 0
END

expect_error "no sample is in a function named 'absent'" hone report stacks --focus absent
expect_error 'have no times' hone report stacks --from 1
expect_error "has no event 'cycles'" hone report stacks --event cycles
expect_error 'no samples of that process' hone report stacks --pid 12345
expect_error 'absent: No such file' hone report stacks --source-dir absent
expect_error 'absent' hone report stacks --diff absent
expect_error 'stacks: the output would replace an input' hone export stacks --format pprof -o stacks
expect_equal "$(cat stacks)" 'main;work 5'

build split.c
record -- ./prog 100
expect_error 'holds samples, and lcov needs' hone export hone.data --format lcov
expect_error 'prog: is a program' hone export --format folded -o prog
expect_error 'compare recordings of one event' hone report --diff stacks
hone instrument -q prog
expect_error "is a profile, .*'hone profile show'" hone report prog.nprof
expect_error 'holds counts, and pprof needs' hone export prog.nprof --format pprof -o out
expect_error 'no samples to choose among' hone export prog.nprof --format callgrind --from 1
