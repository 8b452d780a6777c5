# A wait is divided among its holders, no call is given to the wrong caller, and a crash is told.
. "$TESTS/trace/common.bash"

build blame.c -g -pthread
expect_status 139 hone trace -- ./prog crash
expect_match 'crashed with SIGSEGV' stderr
hone events -q --json >events.json
expect_json '.signal == "SIGSEGV"' events.json
expect_json 'first(.rows[] | select(.holders and (.site | startswith("suffers")))) |
    (.holder_site | startswith("holds_long")) and (.holders[1].holder_site | startswith("holds_briefly")) and
    .holders[0].duration_ns > 5.9e8 and ([.holders[].duration_ns] | add) <= .duration_ns' events.json
hone events -q >listing
expect_match 'held by .* since holds_long .* for .*, by .* since holds_briefly' listing
hone events -q --summary threads >listing
expect_match '^The program crashed with SIGSEGV' listing
expect_status 139 hone trace -- sh -c 'exit 139'
summarize threads
expect_json '.status == 139 and .signal == null' threads.json

hone trace -q -- sh -c 'sh -c "kill -SEGV \$\$"; true' 2>/dev/null
hone events -q --summary threads >listing
expect_match '^The child process sh\[[0-9]+\] crashed with SIGSEGV' listing

for flags in -fomit-frame-pointer -fno-omit-frame-pointer; do
    build blame.c -pthread $flags
    traced --functions '*' -- ./prog calls
    expect_calls rare=13 frequent=12000000
    summarize calls --tree
    # shellcheck disable=SC2016
    jq 'reduce .rows[] as $row ({path: []}; .path = .path[:$row.depth] + [$row.name] |
        .[.path[-2:] | join(">")] = $row.count)' calls.json >edges.json
    expect_json '.["phase>rare"] == 1 and .["(muted or unknown)>rare"] + .["frequent>rare"] == 12' edges.json
    expect_json 'has("phase>(muted or unknown)") and .["phase>(muted or unknown)"] == null' edges.json
done

hone events -q "$HERE/fixtures/version-2.trace" >listing
expect_same_file listing "$HERE/fixtures/version-2.txt"
hone events -q "$HERE/fixtures/version-2.trace" --json --summary threads >threads.json
expect_json '.signal == "SIGKILL" and any(.rows[]; .ready_ns + .running_ns > 0 and (.running_estimated | not))' threads.json
