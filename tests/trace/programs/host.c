// Calls a library that it is linked to, and loads and unloads a copy of it.
#include <dlfcn.h>
#include <stdio.h>

int plugin_small(int value);
int plugin_large(int value);

static int count_mappings(void)
{
    int count = 0;
    FILE *maps = fopen("/proc/self/maps", "r");
    for (int byte; (byte = fgetc(maps)) != EOF;)
        count += byte == '\n';
    fclose(maps);
    return count;
}

int main(void)
{
    int sum = plugin_small(1) + plugin_small(2) + plugin_large(3);
    int mappings = count_mappings();
    for (int i = 0; i < 20; i++) {
        void *library = dlopen("./later.so", RTLD_NOW);
        sum += ((int (*)(int))dlsym(library, "plugin_small"))(i);
        dlclose(library);
    }
    printf("%d %s\n", sum, count_mappings() < mappings + 5 ? "tidy" : "leaks mappings");
    return 0;
}
