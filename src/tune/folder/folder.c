#include "tune/folder/folder.h"

#include "os/folder.h"
#include "os/interrupt.h"
#include "tune/folder/backup.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

Error *make_subfolders(const char *parent, bool for_all_users)
{
    static const char *const names[] = {COPIES_FOLDER, PROFILES_FOLDER};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        char *path = xformat("%s/%s", parent, names[i]);
        Error *error = folder_make(path);
        if (for_all_users)
            chmod(path, 0755);
        free(path);
        TRY(error);
    }
    if (for_all_users)
        chmod(parent, 0711);
    return NULL;
}

static bool is_scratch(const char *name)
{
    return strncmp(name, SCRATCH_PREFIX, strlen(SCRATCH_PREFIX)) == 0;
}

// A first run that was killed leaves only its scratch folder.
static Error *take_over(TuneFolder *folder)
{
    StringVec names = {0};
    folder_list(folder->path, &names);
    bool empty = true;
    VEC_EACH (name, &names)
        empty &= is_scratch(*name);
    Error *error = empty ? NULL : manifest_read(folder->path, &folder->earlier);
    VEC_EACH (name, &names) {
        char *path = xformat("%s/%s", folder->path, *name);
        if (!error && is_scratch(*name))
            folder_remove(path);
        free(path);
    }
    string_vec_free(&names);
    return error;
}

// A new manifest would lose the way back.
static Error *refuse_applied(const TuneFolder *folder)
{
    VEC_EACH (file, &folder->earlier.files) {
        bool applied = identity_matches(&file->copy_id, file->original);
        VEC_EACH (link, &file->links)
            applied |= identity_matches(&file->copy_id, *link);
        if (applied)
            return error_new("%s: its copy of %s is in place; run 'hone apply --undo' first, or "
                             "name another folder",
                             folder->path, file->original);
    }
    return NULL;
}

Error *tune_folder_lock(const char *path, int *lock)
{
    *lock = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (*lock < 0)
        return error_from_errno("%s: cannot be the output folder", path);
    if (flock(*lock, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
        return error_new("%s: another 'hone tune' or 'hone apply' is at work here; wait for it",
                         path);
    return NULL;
}

Error *tune_folder_open(const char *path, TuneFolder *folder)
{
    *folder = (TuneFolder){.path = path, .created = access(path, F_OK) != 0, .lock = -1};
    TRY(folder_make(path));
    TRY(tune_folder_lock(path, &folder->lock));
    TRY(take_over(folder));
    TRY(refuse_applied(folder));
    TRY(scratch_create(path, &folder->scratch));
    interrupts_remove(folder->scratch.root, folder->created ? path : NULL);
    return make_subfolders(folder->scratch.path, true);
}

typedef char *PathOf(const char *folder, const TunedFile *file);

static void remove_earlier(const TuneFolder *folder, PathOf *path_of)
{
    VEC_EACH (file, &folder->earlier.files) {
        char *path = path_of(folder->path, file);
        unlink(path);
        free(path);
    }
}

static Error *move_into_place(const TuneFolder *folder, const TunedFile *file, PathOf *path_of,
                              Identity *identity)
{
    char *from = path_of(folder->scratch.path, file);
    char *to = path_of(folder->path, file);
    Error *error = rename(from, to) == 0 ? NULL : error_from_errno("%s: cannot write", to);
    if (!error && identity)
        error = identity_read(to, identity);
    free(to);
    free(from);
    return error;
}

static Error *replace_contents(TuneFolder *folder, Manifest *manifest)
{
    TRY(make_subfolders(folder->path, false));
    remove_earlier(folder, copy_path);
    remove_earlier(folder, profile_path);
    VEC_EACH (file, &folder->earlier.files)
        backup_remove(folder->path, file);
    VEC_EACH (file, &manifest->files) {
        TRY(move_into_place(folder, file, profile_path, NULL));
        if (file->verdict == VERDICT_KEPT)
            TRY(move_into_place(folder, file, copy_path, &file->copy_id));
    }
    return manifest_write(folder->path, manifest);
}

Error *tune_folder_commit(TuneFolder *folder, Manifest *manifest)
{
    interrupts_hold();
    Error *error = replace_contents(folder, manifest);
    interrupts_release();
    return error;
}

void tune_folder_close(TuneFolder *folder)
{
    scratch_destroy(&folder->scratch);
    if (folder->created)
        rmdir(folder->path);  // fails if there is a result
    if (folder->lock >= 0)
        close(folder->lock);
    manifest_deinit(&folder->earlier);
}
