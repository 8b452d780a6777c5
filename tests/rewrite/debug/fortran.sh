# The bounds of Fortran's arrays are expressions that refer to other entries.
. "$TESTS/rewrite/debug/common.bash"

printf '%s\n' "break $(at rare rod.f90)" 'run boost' backtrace 'print heat' 'print steps' up \
    'print heat' >script.gdb
for level in -O0 -O2; do
    build rod.f90 -g $level -fno-inline
    train
    optimize -O1
    debugs_alike prog.fdpr
    expect_match '= \(8, 4, 2, 9, 16\)' session
done
