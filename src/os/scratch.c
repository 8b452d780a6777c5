#include "os/scratch.h"

#include "os/folder.h"
#include "os/interrupt.h"

#include <sys/stat.h>
#include <sys/statvfs.h>

static Error *make_unlisted(char *pattern, const char *parent)
{
    if (!mkdtemp(pattern) || chmod(pattern, 0711) != 0)
        return error_from_errno("%s: cannot write", parent);
    return NULL;
}

const char *temporary_folder(void)
{
    const char *chosen = getenv("TMPDIR");
    return chosen && *chosen ? chosen : "/tmp";
}

Error *scratch_create(const char *parent, Scratch *scratch)
{
    *scratch = (Scratch){0};
    if (!parent)
        parent = temporary_folder();
    struct statvfs mount;
    if (statvfs(parent, &mount) == 0 && (mount.f_flag & ST_NOEXEC))
        return error_new("%s: programs cannot run from here (noexec); use another folder", parent);
    char *real = realpath(parent, NULL);
    if (!real)
        return error_from_errno("%s", parent);
    scratch->root = xformat("%s/" SCRATCH_PREFIX "XXXXXX", real);
    free(real);
    TRY(make_unlisted(scratch->root, parent));
    interrupts_remove(scratch->root, NULL);
    scratch->path = xformat("%s/XXXXXX", scratch->root);
    return make_unlisted(scratch->path, parent);
}

void scratch_destroy(Scratch *scratch)
{
    if (scratch->path)
        folder_remove(scratch->root);
    interrupts_remove(NULL, NULL);
    free(scratch->path);
    free(scratch->root);
    *scratch = (Scratch){0};
}
