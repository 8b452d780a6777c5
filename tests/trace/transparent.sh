# The command keeps its input, output, status and descriptors, and may outlive the trace.
. "$TESTS/trace/common.bash"

expect_status 42 hone trace -q -- sh -c 'echo out; echo err >&2; exit 42'
expect_equal "$(cat stdout)/$(cat stderr)" out/err
expect_equal "$(echo piped | hone trace -q -- cat)" piped
traced --groups all -- ls /proc/self/fd
traced -- grep -E '^Sig(Blk|Ign)' /proc/self/status

cp hone.trace before
expect_status 127 hone trace -- no-such-command
expect_match 'command not found' stderr
expect_status 126 hone trace -- ./before
expect_same_file hone.trace before
expect_error 'cannot write' hone trace -o missing/file -- touch ran
expect_no_file ran

mkfifo go finished
hone trace -- sh -c '(read -r _ <go; ls / >/dev/null 2>late; echo >finished) &' 2>notes
is_complete
echo >go
read -r _ <finished
expect_lines 0 late
