# Without usable debug information, or with --no-debug-info, the output has none, and still runs.
. "$TESTS/rewrite/debug/common.bash"

has_none() {
    same_output
    readelf -SW prog.fdpr >sections
    expect_no_match ' \.(debug_|gnu_debuglink)' sections
}

build orders.c -g
train
optimize --no-debug-info
has_none

printf '\x09' >version
cp prog whole
objcopy --dump-section .debug_info=info prog
dd if=version of=info bs=1 seek=4 conv=notrunc status=none
objcopy --update-section .debug_info=info whole prog
hone optimize prog --stress 1 >/dev/null
has_none

build orders.c -g -gsplit-dwarf
hone optimize prog --stress 1 >/dev/null
has_none
