#include "check.h"

typedef void Caller(void (*)(), int *);
extern "C" Caller call_with_cleanup, call_in_old_body;

static void thrower()
{
    throw 7;
}

#define CHECK_CLEANS_UP(caller) \
    do { \
        int cleanups = 0, caught = 0; \
        caller([] {}, &cleanups); \
        try { \
            caller(thrower, &cleanups); \
        } catch (int value) { \
            caught = value; \
        } \
        CHECK(cleanups == 1 && caught == 7); \
    } while (0)

int main()
{
    CHECK_CLEANS_UP(call_with_cleanup);
    CHECK_CLEANS_UP(OPAQUE(&call_with_cleanup));
    CHECK_CLEANS_UP(call_in_old_body);
    puts("ok");
}
