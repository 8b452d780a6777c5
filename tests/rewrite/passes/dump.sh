# --dump prints the chosen functions as they are after a pass, with effects and dataflow.
. "$TESTS/rewrite/passes/common.bash"

build callees.c callees.S
train
hone optimize -q prog --only calls_framed --only framed --dump promote-calls >before
expect_match '^function calls_framed entry=n0$' before
expect_match 'call .*; to=framed ' before
expect_no_match 'function calls_leaf| in=' before
hone optimize -q prog --only calls_framed --only framed --dump inline >after
expect_no_match 'to=framed ' after
expect_match '^n[0-9]+: count=[1-9][0-9]* in=framed dead=rax' after
expect_match ' mov [$]0x222, %ebx +; writes=rbx$' after
expect_match ' \+ lea 0x8\(%rsp\), %rsp .* pushed=8$' after
same_output

expect_status 2 hone optimize prog --dump inlin
expect_match "unknown pass 'inlin'.*inline" stderr
expect_status 2 hone optimize prog --dump inline --json
