# A tool that dies halfway through its output leaves the old file whole, and nothing else.
. "$TESTS/lib.sh"

KIND=static build counting.c
train plain 1 100
mkdir folder
cp prog.instr folder/out

# The kernel sends SIGXFSZ at the write that passes the limit, which a timer could not hit.
status=0
prlimit --fsize=300000 "$HONE" optimize prog -o folder/out || status=$?
expect_true "$status == 128 + $(kill -l XFSZ) || $status == 1"
expect_equal "$(ls -A folder)" out
expect_same_file folder/out prog.instr

hone optimize prog -o folder/out
same_output folder/out plain 1 100
