# Whichever step of writing fails or is the last, the file is the earlier one or the whole new one.
. "$TESTS/os/common.bash"

build work.c -g
train
hone record -q -e cpu-clock -- ./prog >/dev/null
hone trace -q -- true
CALLS='write fchmod fallocate fdatasync linkat rename'

put_back() { cp earlier out && rm -f out.old; }

is_either() {
    if (($1 == 0)); then expect_same_file out later; else cmp -s out later || expect_same_file out earlier; fi
}

# replaces ARGUMENT...: a command that writes `out`, which is `earlier`, the same way each time.
replaces() {
    local before=${INJECTED:-0}
    put_back
    hone "$@" >/dev/null
    cp out later
    expect_status 1 cmp earlier later
    at_each_call "$CALLS" put_back is_either "$@"
    expect_true "$INJECTED - $before >= 10"
}

cp prog.instr earlier
replaces optimize -q prog -o out
replaces restore -q prog.instr -o out
hone profile merge -q -o earlier.nprof --weights 2 prog.nprof
mv earlier.nprof earlier
replaces profile merge -q -o out prog.nprof
echo 'main;earlier 1' >earlier
replaces export --format pprof -o out
replaces export hone.trace --format chrome -o out

# A file that grows in place may be cut short, so the earlier one is kept beside it.
is_kept() {
    cmp -s out earlier || expect_same_file out.old earlier
    (($1 != 0)) || expect_same_file out.old earlier
}
cp hone.data earlier
at_each_call "$CALLS" put_back is_kept record -q -o out -- true
cp hone.trace earlier
TMPDIR=$PWD at_each_call 'linkat rename' put_back is_kept trace -q -o out -- true
cp prog.nprof earlier
at_each_call "$CALLS" put_back is_kept instrument -q --exact prog -o exact -f out
