#include "check.h"
#include <dlfcn.h>

typedef void Code(void);
Code sign, wraps_sign, tests_sign, wraps_tests_sign, returns_top_bit;
int top_bit(long, Code *), gives_top_bit(long, Code *);

int main(void)
{
#if !defined READERS && !defined RETURNERS
    // Not through the PLT, whose first use runs the loader.
    Code *sign_in_library = (Code *)dlsym(RTLD_NEXT, "sign");
#endif
    for (long i = 0; i < 20000; i++) {
        long value = i % 3 ? -i : i;
#ifdef READERS
        CHECK(top_bit(value, sign) == (value < 0) && top_bit(value, wraps_sign) == (value < 0));
#elif defined RETURNERS
        CHECK(top_bit(value, tests_sign) == (value < 0));
        CHECK(top_bit(value, wraps_tests_sign) == (value < 0));
#else
        CHECK(gives_top_bit(value, sign_in_library) == (value < 0));
        CHECK(top_bit(value, returns_top_bit) == (value < 0));
#endif
    }
    puts("ok");
}
