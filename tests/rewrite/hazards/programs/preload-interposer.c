#include <dlfcn.h>

int price(int count)
{
    return ((int (*)(int))dlsym(RTLD_NEXT, "price"))(count)-1;
}
