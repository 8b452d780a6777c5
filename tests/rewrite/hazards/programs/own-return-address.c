#include "check.h"

unsigned call_and_pop(void), through_thunk(void), inline_argument(void);

int main(void)
{
    for (int i = 0; i < 20; i++) {
        CHECK(call_and_pop() == 12345);
        CHECK(through_thunk() == 12345);
        CHECK(inline_argument() == 0xc0ffc0ff);
    }
    puts("ok");
}
