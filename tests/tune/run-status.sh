# The command's input, output and exit status pass through.
. "$TESTS/tune/common.bash"

build work.c
tune_prog -q -- ./prog

expect_equal "$(echo hello | hone run -q hone.out -- cat)" hello
expect_status 42 hone run hone.out sh -c 'exit 42'
expect_status 127 hone run hone.out -- no-such-command
expect_status 126 hone run hone.out -- hone.out/manifest
expect_error 'elsewhere: no such folder' hone run elsewhere -- true
runs_copy hone.out/files/prog hone run -q hone.out -- "$HONE" run -q hone.out -- ./prog print-size
