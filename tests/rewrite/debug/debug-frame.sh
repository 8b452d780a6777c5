# Rows that are only in .debug_frame hold at every instruction of a copy, and stay out of .eh_frame.
. "$TESTS/rewrite/debug/common.bash"

cat >deep.c <<'END'
#include <execinfo.h>
#include <stdio.h>
#define KEPT __attribute__((noipa))
KEPT long leaf(long n) { volatile long pad[40]; pad[n & 7] = n; return n & 1 ? pad[n & 7] : 3; }
long (*volatile step)(long) = leaf;
KEPT long middle(long n) { volatile long pad[30]; pad[n & 7] = step(n); return pad[n & 7] + leaf(n + 1); }
KEPT int depth(void) { void *frames[9]; return backtrace(frames, 9); }
int main(void)
{
    long sum = 0;
    for (long n = 0; n < 100; n++) sum += middle(n);
    printf("%ld %d\n", sum, depth());
}
END
cat >script.gdb <<'END'
break middle
ignore 1 50
run
delete
while !$_caller_is("main", 0)
    printf "reaches main: %d\n", $_any_caller_is("main", 2)
    stepi
end
END
build deep.c -g -fno-asynchronous-unwind-tables
train
objcopy --only-keep-debug prog prog.debug
objcopy --strip-debug --add-gnu-debuglink=prog.debug prog apart
hone optimize -q apart --stress 1
optimize

for output in prog.instr prog.fdpr apart.fdpr; do
    has_symbol middle__fdpr_old $output
    same_output ./$output
    # It fails on the empty .eh_frame of any separate file.
    readelf --debug-dump=frames $output 2>complaints >/dev/null || [[ $output == apart.fdpr ]]
    expect_lines 0 complaints
    debug $output >session
    expect_true "$(grep -c 'reaches main: 1' session) > 20"
    expect_no_match 'reaches main: 0' session
done
