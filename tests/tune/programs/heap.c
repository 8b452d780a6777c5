// Fills 40 MB of heap, or 0.4 MB under $SMALL, and under $SPARSE barely touches 30 MB more.
// With an argument, it succeeds if its heap is of that kind.
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

unsigned long spin(void);

static int has_huge_heap(void)
{
    FILE *maps = fopen("/proc/self/smaps", "r");
    char line[512];
    int is_heap = 0;
    while (maps && fgets(line, sizeof line, maps)) {
        is_heap |= strstr(line, "[heap]") != NULL;
        if (is_heap && !strncmp(line, "VmFlags:", 8) && strstr(line, " hg"))
            return 1;
        is_heap &= strncmp(line, "VmFlags:", 8) != 0;
    }
    return 0;
}

int main(int argc, char **argv)
{
    if (argc > 1 && !strcmp(argv[1], "huge"))
        return !has_huge_heap();
    if (argc > 1 && !strcmp(argv[1], "other"))
        return dlsym(NULL, "malloc") != dlsym(NULL, "other_malloc");
    if (argc > 1)
        return system(argv[1]) != 0;
    for (int i = 0; i < (getenv("SMALL") ? 10 : 1000); i++) {
        char *volatile block = malloc(40000);
        memset(block, i, 40000);
    }
    for (int i = 0; getenv("SPARSE") && i < 300; i++)
        *(char *volatile){malloc(100000)} = 1;
    printf("%lu\n", spin());
}
