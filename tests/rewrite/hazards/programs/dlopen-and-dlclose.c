#include "check.h"
#include <dlfcn.h>

static int unloads;

FUNCTION int count_mappings(void)
{
    FILE *maps = fopen("/proc/self/maps", "r");
    int count = 0;
    CHECK(maps);
    for (int c; (c = getc(maps)) != EOF;)
        count += c == '\n';
    fclose(maps);
    return count;
}

FUNCTION void use_plugin(int binding)
{
    void *plugin = dlopen("./plugin.so", binding);
    CHECK(plugin);
    *(int **)dlsym(plugin, "unloads") = &unloads;
    int (*next_number)(void) = (int (*)(void))dlsym(plugin, "next_number");
    CHECK(next_number() == 101 && next_number() == 102);
    CHECK(dlclose(plugin) == 0);
}

int main(void)
{
    use_plugin(RTLD_NOW);
    int mappings = count_mappings();
    for (int i = 0; i < 20; i++)
        use_plugin(i % 2 ? RTLD_NOW : RTLD_LAZY);
    CHECK(unloads == 21);
    CHECK(count_mappings() == mappings);
    puts("ok");
}
