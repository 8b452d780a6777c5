#include "os/stand_in.h"

#include <sys/stat.h>
#include <sys/xattr.h>

bool is_privileged(const char *path)
{
    struct stat status;
    return (stat(path, &status) == 0 && (status.st_mode & (S_ISUID | S_ISGID))) ||
           getxattr(path, "security.capability", NULL, 0) > 0;
}
