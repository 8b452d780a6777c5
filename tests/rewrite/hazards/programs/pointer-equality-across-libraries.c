#include "check.h"
#include <dlfcn.h>

int in_library(int);
void *library_view(int which);
extern int (*library_table[2])(int);

FUNCTION int in_program(int x)
{
    return x * 2000 + 2;
}

int main(void)
{
    void *own_view[] = {in_library, in_program};
    const char *names[] = {"in_library", "in_program"};
    for (int i = 0; i < 2; i++) {
        CHECK(library_view(i) == own_view[i]);
        CHECK((void *)library_table[i] == own_view[i]);
        CHECK(dlsym(RTLD_DEFAULT, names[i]) == own_view[i]);
        CHECK(library_table[i](1) == 1001 * (i + 1));
    }
    puts("ok");
}
