#include "check.h"

const void *find_got(void);
int loop_by_pointer(int);

int main(void)
{
    for (int i = 1; i < 20; i++) {
        CHECK(OPAQUE(&find_got)() == OPAQUE(&find_got)());
        CHECK(OPAQUE(&loop_by_pointer)(i) == 3 * i);
    }
    puts("ok");
}
