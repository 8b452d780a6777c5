# A breakpoint in a callee is hit in its inlined bodies, which have frames, variables and an end.
. "$TESTS/rewrite/debug/common.bash"

for COMPILER in gcc clang; do
    build "$TESTS/rewrite/passes/programs/frames-seen.c" -g
    train
    optimize
    disassemble_from main >code
    expect_match 0x111 code
    cat >script.gdb <<END
break inner
ignore 1 5
run
backtrace
print n
delete
tbreak peek
continue
backtrace
finish
finish
tbreak outer
continue
next
backtrace 1
END
    # Values on entry are lost, and a breakpoint has more locations.
    for file in prog prog.fdpr; do
        debug $file | sed -E '/reakpoint [0-9]+ at /d; s/(reakpoint [0-9]+)\.[0-9]+/\1/; s/\(n=[^)]*\)//' >$file.session
    done
    expect_same_file prog.session prog.fdpr.session
    mv prog.session session
    expect_match '^[$]1 = 5$' session
    expect_match '^#2 +outer ' session
    expect_match '^Value returned is .* = 273' session
    is_valid_dwarf prog.fdpr
done
