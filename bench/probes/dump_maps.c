// Preloaded, this copies each process's memory statistics to $DUMP_MAPS_TO/<pid> as it exits.
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static char folder[2048];

// PHP has freed its environment by the time that it exits.
__attribute__((constructor)) static void find_folder(void)
{
    const char *setting = getenv("DUMP_MAPS_TO");
    snprintf(folder, sizeof folder, "%s", setting ? setting : "");
}

__attribute__((destructor)) static void dump_maps(void)
{
    if (!*folder)
        return;
    char buffer[4096];
    snprintf(buffer, sizeof buffer, "%s/%d", folder, (int)getpid());
    FILE *in = fopen("/proc/self/smaps", "r");
    FILE *out = fopen(buffer, "w");
    if (!in || !out)
        abort();
    for (size_t size; (size = fread(buffer, 1, sizeof buffer, in)) > 0;)
        fwrite(buffer, 1, size, out);
    fclose(in);
    fclose(out);
}
