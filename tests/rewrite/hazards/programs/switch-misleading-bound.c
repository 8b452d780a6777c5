#include "check.h"

int other_register(long, long), changed_after(long, long), one_path_only(long, long);
int negative_index(long);

int main(void)
{
    for (int i = 0; i < 40; i++) {
        int index = i % 4;
        CHECK(other_register(index, 1) == 10 + index);
        CHECK(changed_after(index % 2, index & 2) == 10 + index);
        CHECK(one_path_only(index, index > 1) == 10 + index);
        CHECK(negative_index(index - 2) == 10 + index);
    }
    puts("ok");
}
