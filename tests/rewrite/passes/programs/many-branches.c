#include "check.h"

int many_branches(int, void (*)(void));
void add_five(void);

int main(void)
{
    for (int i = 0; i < 1000; i++)
        CHECK(many_branches(i % 2, add_five) == (i % 2 ? 240 : 360));
    puts("ok");
}
