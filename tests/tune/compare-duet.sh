# With --duet both commands run at once, on one core.
. "$TESTS/lib.sh"

meet() { echo "grep Cpus_allowed_list /proc/self/status >$1; true $2 meeting"; }
mkfifo meeting

expect_status 0 hone compare --duet -n 2 --json "$(meet a '>')" "$(meet b '<')"
expect_json '.rows[0].clock == "cpu"' stdout
expect_same_file a b
expect_match ':\s+[0-9]+$' a
