#include "check.h"
#include <exception>
#include <stdexcept>
#include <string.h>

static int destroyed;

struct Guard {
    int weight;
    ~Guard()
    {
        destroyed += weight;
    }
};

struct Custom : std::runtime_error {
    using runtime_error::runtime_error;
};

FUNCTION int thrower(int kind)
{
    Guard guard{1};
    if (kind == 1)
        throw 42;
    if (kind == 2)
        throw Custom("custom");
    if (kind == 3)
        throw 2.5;
    return kind;
}

FUNCTION int cleaner(int kind)
{
    Guard outer{10};
    int result = thrower(0);
    Guard inner{100};
    return result + thrower(kind);
}

FUNCTION int rethrower(int kind)
{
    try {
        return cleaner(kind);
    } catch (int value) {
        return value;
    } catch (...) {
        Guard guard{1000};
        throw;
    }
}

// Pushed arguments are pending at the call, which the unwinder must take off for the landing pad.
FUNCTION int many_arguments(int kind, int b, int c, int d, int e, int f, int g, int h)
{
    return rethrower(kind) + b + c + d + e + f + g + h;
}

FUNCTION int catcher(int kind)
{
    int kept = OPAQUE(kind * 1000);
    try {
        return kept + many_arguments(kind, 1, -1, 2, -2, 3, OPAQUE(-3), OPAQUE(0));
    } catch (const std::exception &error) {
        return kept + (int)strlen(error.what());
    } catch (double value) {
        return kept + (int)(2 * value);
    }
}

FUNCTION void promises_not_to_throw() noexcept
{
    thrower(1);
}

int main()
{
    static const int results[] = {0, 1042, 2006, 3005}, weights[] = {112, 112, 1112, 1112};
    for (int i = 0; i < 40; i++) {
        destroyed = 0;
        CHECK(catcher(i % 4) == results[i % 4]);
        CHECK(destroyed == weights[i % 4]);
    }

    std::set_terminate([] {
        puts("terminated, as it should be");
        exit(0);
    });
    try {
        OPAQUE((void (*)())promises_not_to_throw)();
    } catch (...) {
    }
    return 1;
}
