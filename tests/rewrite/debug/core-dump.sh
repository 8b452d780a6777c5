# A core dump of a crash in a cold part shows the same frames and variables.
. "$TESTS/rewrite/debug/common.bash"

build orders.c -g
train rush
optimize -O1
has_symbol audit__fdpr_1

for file in prog prog.fdpr; do
    printf '%s\n' 'run a b c' 'gcore core' >script.gdb
    debug $file >/dev/null
    printf '%s\n' 'backtrace full' 'print revenue' >script.gdb
    debug $file core >$file.session
done
expect_match "^#0 +audit .*$(at crash)" prog.fdpr.session
expect_same_file prog.session prog.fdpr.session
