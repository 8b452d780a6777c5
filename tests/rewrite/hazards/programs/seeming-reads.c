#include <stdio.h>

int early_row(int number);
int compare_if(const char *left, const char *right, int number);

int main(void)
{
    int sum = 0;
    for (int i = 0; i < 1000; i++)
        sum += early_row(i) + compare_if("abc", "abd", i);
    printf("%d\n", sum);
    return sum != 502000;
}
