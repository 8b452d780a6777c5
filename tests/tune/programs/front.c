// Finds its helper relative to its own real path, as a compiler's driver does.
#include <libgen.h>
#include <stdio.h>
#include <unistd.h>

int main(int argc, char **argv)
{
    char self[4096] = "";
    char helper[4200];
    if (argc < 1 || readlink("/proc/self/exe", self, sizeof self - 1) < 0)
        return 2;
    snprintf(helper, sizeof helper, "%s/../libexec/prog", dirname(self));
    execv(helper, argv);
    return 127;
}
