# Breakpoints, frames, variables and entry values in -O2 code, in each version of DWARF.
. "$TESTS/rewrite/debug/common.bash"

for version in 4 5; do
    build orders.c -g "-gdwarf-$version"
    tour_is_alike
    expect_match '#1 +forward ' session
    is_valid_dwarf prog.fdpr
done

printf '%s\n' 'tbreak total' run "info symbol \$pc" >script.gdb
debug prog.fdpr >session
expect_match '^total .*in section \.text' session
