#include "check.h"

extern const struct {
    const char *key;
    long value;
} absolute_frames[2];

extern const struct {
    int key, value;
} relative_frames[2];

int absolute_caller(int (*)(void)), relative_caller(int (*)(void));

FUNCTION int look_up_caller(void)
{
    const char *address = __builtin_return_address(0);
    for (int i = 0; i < 2; i++) {
        if (absolute_frames[i].key == address)
            return absolute_frames[i].value;
        if ((const char *)OPAQUE(&relative_frames[i].key) + relative_frames[i].key == address)
            return relative_frames[i].value;
    }
    return -1;
}

int main(void)
{
    for (int i = 0; i < 20; i++)
        CHECK(absolute_caller(look_up_caller) == 21 && relative_caller(look_up_caller) == 4300);
    puts("ok");
}
