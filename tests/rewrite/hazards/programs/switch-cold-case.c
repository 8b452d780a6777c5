#include "check.h"

static volatile int complaints;

__attribute__((cold)) FUNCTION int complain(int x)
{
    complaints++;
    return x + 500;
}

FUNCTION int work(int x)
{
    return x * 1000 + 1;
}

FUNCTION int dispatch(int which, int x)
{
    int result;
    switch (which) {
    case 0:
        result = work(x);
        break;
    case 1:
        result = work(x + 1) + 1;
        break;
    case 2:
        result = complain(x) * 2;
        break;
    case 3:
        result = work(x) - x;
        break;
    case 4:
        result = complain(-x) + 4;
        break;
    case 5:
        result = x * x;
        break;
    default:
        result = complain(0);
    }
    return work(result) + x;
}

int main(void)
{
    static const int results[] = {3001, 4002, 1006, 2998, 501, 9, 500};
    for (int i = 0; i < 70; i++)
        CHECK(dispatch(i % 7, 3) == results[i % 7] * 1000 + 4);
    CHECK(complaints == 30);
    puts("ok");
}
