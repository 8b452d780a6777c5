# shellcheck shell=bash
# The tests of this folder run one gdb script on the original and on an output, and compare.
. "$TESTS/lib.sh"

# at MARK [SOURCE]: FILE:LINE of the line whose comment is MARK.
at() {
    local source=${2:-orders.c}
    echo "$source:$(grep -En "(//|!) $1\$" "$(source_path "$source")" | cut -d: -f1)"
}

# debug FILE [CORE]: runs script.gdb, and prints what gdb says without addresses and process IDs.
# The program runs under one name, so that its stack is the same, and keeps its time, as gdb warns
# of a program that is newer than its core.
debug() {
    cp --preserve=timestamps --remove-destination "$1" debugged
    timeout 60 gdb -nx -batch -iex 'set debuginfod enabled off' -iex 'set debug-file-directory /nonexistent' \
        -x script.gdb debugged "${@:2}" 2>&1 |
        sed -E 's/0x[0-9a-f]+ in //; s/0x[0-9a-f]+/ADDRESS/g; s/(process|LWP) [0-9]+//'
}

# debugs_alike OUTPUT...: leaves the original's session in `session`.
debugs_alike() {
    local output
    debug prog >session
    for output; do
        debug "$output" >"$output.session"
        diff -u session "$output.session" >&2 || fail "gdb sees $output differently"
    done
}

is_valid_dwarf() {
    # LLVM 14's verifier can loop for ever on what gcc itself writes.
    if [[ $COMPILER == clang ]]; then
        timeout 20 llvm-dwarfdump --verify "$1" >verdict || fail "$1: $(head -n 40 verdict)"
    fi
    readelf --debug-dump=info,line,loc,Ranges,aranges,macro "$1" 2>complaints >/dev/null
    expect_lines 0 complaints
}

# A tour of orders.c that passes through a cold part, an inlined function and a tail call.
write_tour() {
    cat >script.gdb <<END
break total
run rush
backtrace
print *order
delete
tbreak $(at inlined)
continue
backtrace
info locals
tbreak $(at loop)
continue
info locals
tbreak audit
continue
backtrace
finish
tbreak $(at rare)
continue
info locals
info args
up
print order
down
finish
print revenue
print shop
break $(at pointer)
continue
backtrace
continue
END
}

# tour_is_alike: prog is orders.c. Makes prog.fdpr, in which `total` is split.
tour_is_alike() {
    train
    optimize -O1
    has_symbol total__fdpr_1
    write_tour
    debugs_alike prog.fdpr "$@"
    expect_match 'fee = 1003' session
    expect_match 'exited normally' session
}
