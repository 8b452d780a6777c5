#include "check.h"

int indirect(int);

int main(void)
{
    for (int i = 0; i < 20; i++)
        CHECK(indirect(i) == i * 1000 + 1);
    puts("ok");
}
