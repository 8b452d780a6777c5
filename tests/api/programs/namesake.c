// Compiled twice, with NAME as `first` and as `second`.
#include <stdlib.h>

static __attribute__((noinline)) int work(int count)
{
    int sum = 0;
    for (int i = 0; i < count; i++) {
        sum += i * (int)sizeof(NAME_TEXT) ^ sum;
        if (sum == 123456789)
            abort();
    }
    return sum;
}

int NAME(int count)
{
    return work(count);
}
