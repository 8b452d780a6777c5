# A file that is marked for shadow stacks makes the ordinary call if it finds one.
. "$TESTS/rewrite/passes/common.bash"

need_glibc backtrace
[[ $LINKER != gold ]] || skip "gold cannot mark a file for shadow stacks"
build frames-seen.c -fcf-protection -Wl,-z,shstk
train
optimize
same_output
hot_code main
expect_match 0x111 code
expect_match rdssp code
readelf -n prog.fdpr >notes
expect_match SHSTK notes

# No shadow stack can be had here, so each test for one is made to say that there is: it becomes
# `or $1` on its register.
cp prog.fdpr shadowed
python3 - <<'END'
import re
with open("shadowed", "r+b") as file:
    data = file.read()
    data, tests = re.subn(rb"\xf3([\x48\x49])\x0f\x1e([\xc8-\xcf])(.{4}(?:\x58)?(?:\x0f\x85.{4}|\x75.))",
                          lambda m: b"\x90" + m[1] + b"\x83" + m[2] + b"\x01" + m[3], data, flags=re.S)
    assert tests > 0
    file.seek(0)
    file.write(data)
END
./prog rare >expected
same_output ./shadowed rare
