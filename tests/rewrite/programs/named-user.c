// Every way to find a function by its name gives one address.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdio.h>

long weigh(long), measure(long);

static void look_up(const char *name, void *function)
{
    Dl_info place;
    printf("%d\n", dlsym(RTLD_DEFAULT, name) == function);
    printf("%d\n", dladdr(function, &place) && place.dli_saddr == function);
#ifdef __GLIBC__
    printf("%d\n", dlvsym(RTLD_DEFAULT, name, "V1") == function);
    printf("%d\n", dlvsym(RTLD_DEFAULT, name, "V2") == NULL);
#endif
}

int main(int count, char **arguments)
{
    long sum = 0;
    for (long n = count > 1 ? -1 : 0; n < 10000; n++)
        sum += measure(n);
    look_up("weigh", weigh);
    look_up("measure", measure);
    printf("%ld\n", sum);
}
