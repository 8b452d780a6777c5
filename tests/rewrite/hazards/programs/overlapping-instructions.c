#include "check.h"

void increment(int *counter, int locked);
int hidden_return(int);

int main(void)
{
    int counter = 0;
    for (int i = 0; i < 50; i++) {
        increment(&counter, i % 2);
        CHECK(hidden_return(0) == 8 && hidden_return(1) == 0xc3c0ff);
    }
    CHECK(counter == 50);
    puts("ok");
}
