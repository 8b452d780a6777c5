# The parts of a C++ function demangle, take no breakpoints, and count as that function.
. "$TESTS/lib.sh"

cat >price.cpp <<'END'
extern "C" int printf(const char *, ...);
namespace shop {
__attribute__((noipa)) long price(long n)
{
    for (long i = n; i < 0; i++) printf("no item %ld\n", i);
    return n % 3 ? n + 1 : n / 3;
}
}
int main()
{
    long sum = 0;
    for (long n = 0; n < 1000; n++) sum += shop::price(n);
    printf("%ld\n", sum);
}
END
build price.cpp
train
optimize --disable inline
same_output
nm prog.fdpr | c++filt >symbols
expect_match 'shop::price\(long\).*__fdpr_1' symbols
expect_match 'shop::price\(long\).*__fdpr_old' symbols
expect_no_match ' _Z' symbols

gdb -nx -batch -ex 'break price' prog.fdpr >session
expect_match "^Breakpoint 1 at $(address_of _ZN4shop5priceEl)\$" session

hone inspect prog.fdpr --json >functions.json
expect_equal "$(jq -r '.rows[].name | select(contains("price"))' functions.json)" 'shop::price(long)'
