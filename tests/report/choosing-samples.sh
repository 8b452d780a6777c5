# Processes, threads, modules, times and source folders divide the samples without losing any.
. "$TESTS/report/common.bash"

mkdir src
cp "$HERE/programs/shapes.c" src
build "$PWD/src/shapes.c" -g
record -- ./prog family

for by in process module thread; do
    report --by $by
    expect_json '([.rows[].self] | add) == .samples' rows
done
all=$(jq .samples rows)
tid=$(sum tid '.name == "worker"')
in_worker=$(sum self '.name == "worker"')
child=$(jq '[.rows[] | select(.name != "worker")][0].pid' rows)

report --tid "$tid"
expect_json ".samples == $in_worker and all(.rows[]; .name != \"rarely\")" rows
report --pid "$child"
expect_json 'any(.rows[]; .name == "rarely") and all(.rows[]; .name != "worker")' rows
report --by thread --tree --focus spin --depth 2
expect_json "[.rows[] | select(.depth == 1).tid] | sort == ([$child, $tid] | sort)" rows
report --by module
expect_json '.rows[0] | .name == "prog" and .total <= '"$all" rows

# The cut comes in the middle of the child's work, by the times that the export gives.
middle=$(hone export --format chrome |
    jq '[.traceEvents[] | select(.name == "rarely").ts, (select(.name == "rarely") | .ts + .dur)] | (min + max) / 2 | floor')
report --to "${middle}us"
early=$(jq .samples rows)
report --from "${middle}us"
expect_json ".samples + $early == $all and .samples > 0" rows
expect_error 'no such samples in that time' hone report --from 10m

only_ours='any(.rows[]; .name == "spin") and all(.rows[]; .module == "prog" and .name != "_start")'
report --source-dir src
expect_json "$only_ours" rows
mv src moved
report --source-dir moved --by line
expect_json "$only_ours"' and (.rows[0].source | length) > 0' rows
mkdir empty
expect_status 0 hone report --source-dir empty --json
expect_json '.rows == []' stdout
expect_match 'no sample is in such source' stderr
