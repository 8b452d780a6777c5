# A profile's exact counts tell a slow call from one that is made too often.
. "$TESTS/report/common.bash"

build shapes.c -rdynamic
train
record -- ./prog

report --callers spin -f prog.nprof --sort calls
expect_rows '"\(.name):\(.calls)"' 'often:100000 rarely:1 hardly:1'
expect_json '.rows[1].per_call > 1000 * .rows[0].per_call' rows

report --callees hardly -f prog.nprof
expect_json '[.rows[] | select(.calls == 1).module] | sort == ["libc.so.6", "prog"]' rows

report -f prog.nprof
expect_json '.rows[0] | .name == "spin" and .calls == 100002' rows
expect_json 'all(.rows[] | select(.module != "prog"); .calls == null)' rows

# Some of the samples, over all of the calls, would be no cost of anything.
for part in '--focus rarely' '--from 1us'; do
    # shellcheck disable=SC2086
    report -f prog.nprof $part
    expect_json '.rows[0] | .calls == 100002 and .per_call == null' rows
done

# The profile fits the optimized file too.
hone optimize -q -O1 prog
record -- ./prog.fdpr
report --callers spin -f prog.nprof --sort calls
expect_rows '"\(.name):\(.calls)"' 'often:100000 rarely:1 hardly:1'
expect_json '.rows[0].total > 0 and .rows[0].module == "prog.fdpr"' rows

build split.c
record -- ./prog 200
expect_error 'prog.nprof: is the profile of a build of .*prog that has no samples' \
    hone report -f prog.nprof
