# A server is started, loaded and stopped. Its files are tuned, for the load alone.
. "$TESTS/tune/common.bash"

need_mount_namespace
build work.c -o client
build server.c spin.c
mkfifo requests answers
load='./client >/dev/null; printf . >requests; timeout 5 cat answers'
serve() { hone tune --ready 'test -e running' "$@"; }

# The shell stays, and would not pass a signal on.
expect_status 0 serve --no-measure --json --load "$load" -- sh -c './prog; true'
expect_equal "$(verdict_of prog) $(verdict_of client)" 'kept '
expect_equal "$(calls_of serve hone.out/profiles/prog.nprof)" 1
expect_equal "$(calls_of start_up hone.out/profiles/prog.nprof)" 0
expect_no_file running

# The load says 2 if it meets a copy, and 1 if not.
# shellcheck disable=SC2016
load='printf . >requests; cat answers; test -e running && echo "rate $(cat rate)"'
cp prog original
server='if cmp -s prog original; then echo 1; else echo 2; fi >rate; exec ./prog'
by_rate=(-n 1 --json --named-only --binary prog --metric 'rate ([0-9]+)' --load "$load \$\$")
expect_status 0 serve "${by_rate[@]}" -- sh -c "$server"
expect_json '.ratio == 0.5 and .rows[0].verdict == "kept" and .rows[0].measured' stdout
expect_status 0 serve "${by_rate[@]}" --lower-is-better -- sh -c "$server"
expect_json '.ratio == 2 and .rows[0].verdict == "slower"' stdout

expect_error 'load that exited with status 3' serve -q --load 'exit 3' -- ./prog
expect_no_file running
expect_error 'no positive number' serve -q --metric 'rate ([0-9]+)' --load 'echo no' -- ./prog
expect_error 'ended before it was ready \(no port\)' serve -q --load true -- sh -c 'echo no port >&2'
expect_error 'died under its load' serve -q --load 'printf . >requests; sleep 0.3' -- ./prog 1
rm running

# One that forks into the background is stopped too, also on an interrupt.
"$HONE" tune -q --load 'touch loading; sleep 60' -- sh -c './prog &' &
until [[ -e loading ]]; do sleep 0.05; done
kill -TERM $!
wait $! || true
expect_no_file running
