# I/O is counted for the right file after a fork, a vfork, an exec and a shell's redirection.
. "$TESTS/trace/common.bash"

need_dynamic_linking
build descriptors.c
traced -- ./prog
summarize io --files
expect_json '[.rows[] | select(.name == "write") | {(.file | sub("^fd .*"; "fd")): .bytes}] | add ==
    {forked: 1, vforked: 2, redirected: 4, fd: 8, "standard output": 48}' io.json
