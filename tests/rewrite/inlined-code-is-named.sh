# Code in an inlined callee's frame belongs to that callee, even if another static has its name.
. "$TESTS/lib.sh"

for name in first second; do
    cat >$name.c <<END
int rand(void);
__attribute__((noipa)) static long work(long n) { return rand() % 7 + n; }
__attribute__((noipa)) long $name(long n) { return work(n) * 3 + 1; }
END
done
cat >main.c <<'END'
int printf(const char *, ...);
long first(long), second(long);
int main(void)
{
    long sum = 0;
    for (long i = 0; i < 100000; i++) sum += first(i) + second(i);
    printf("%ld\n", sum);
}
END
build first.c second.c main.c
train
optimize
same_output

# owners SYMBOL: the functions that hone sees at the symbols of that name.
owners() {
    for address in $(nm prog.fdpr | awk -v name="$1" '$3 == name { print "0x" $1 }'); do
        hone inspect -q prog.fdpr --cfg "$address" --json | jq -r '"\(.function) \(.address)"'
    done | sort -u
}

owners work__fdpr_2 >inlined
expect_lines 2 inlined
expect_equal "$(<inlined)" "$(owners work__fdpr_old)"
expect_equal "$(owners main__fdpr_2)" "main $(address_of main)"
