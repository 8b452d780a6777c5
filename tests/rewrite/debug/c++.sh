# Methods, templates and a handler in a cold part, with types in units of their own.
. "$TESTS/rewrite/debug/common.bash"

printf '%s\n' 'break shapes::Box::area' 'break printf' 'run throw' backtrace \
    'print *this' continue up 'info locals' 'ptype shapes::Box' >script.gdb
for flags in "-O0 -gdwarf-4" "-O2 -gdwarf-5"; do
    read -ra words <<<"$flags"
    build shapes.cpp "${words[@]}" -fdebug-types-section
    train
    optimize -O1
    debugs_alike prog.fdpr
    expect_match 'width = 4, height = 5' session
    expect_match 'printf\("caught' session
done
