#include "check.h"

int hoisted(const char *program, int unused, const int **base), either_table(int index, int right);
extern const int table[];

int main(void)
{
    const char program[] = {0, 1, 9, 0, 1, 2};
    for (int i = 0; i < 20; i++) {
        const int *base = NULL;
        CHECK(hoisted(program, 0, &base) == 42);
        CHECK(base == table);
        CHECK(either_table(i, 0) == 10 + i % 2 && either_table(i, 1) == 20 + i % 2);
    }
    puts("ok");
}
