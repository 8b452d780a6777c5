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
    return starts_with(name, SCRATCH_PREFIX);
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

Error *identify_copy(const char *folder, TunedFile *file)
{
    char *path = copy_path(folder, file);
    Error *error = has_copy(file) ? identity_read(path, &file->copy_id) : NULL;
    free(path);
    return error;
}

// Takes over `path`, which may have been removed already.
static Error *remove_file(char *path)
{
    Error *error =
        unlink(path) == 0 || errno == ENOENT ? NULL : error_from_errno("%s: cannot remove", path);
    free(path);
    return error;
}

Error *remove_outdated(const char *folder, const TunedFile *old, const Manifest *next)
{
    const TunedFile *successor = NULL;
    VEC_EACH (file, &next->files)
        if (strcmp(file->name, old->name) == 0)
            successor = file;
    backup_remove(folder, old);
    if (!successor || !has_copy(successor)) {
        TRY(remove_file(xformat("%s/" COPIES_FOLDER "/%s", folder, old->name)));
        TRY(remove_file(xformat("%s/" COPIES_FOLDER "/%s" DEBUG_FILE_SUFFIX, folder, old->name)));
    }
    return successor ? NULL
                     : remove_file(xformat("%s/" PROFILES_FOLDER "/%s.nprof", folder, old->name));
}

// The file may have been moved already, or never have been there. Takes over `name`.
static Error *move_entry(const char *from, const char *to, char *name)
{
    char *old = xformat("%s/%s", from, name);
    char *now = xformat("%s/%s", to, name);
    Error *error =
        rename(old, now) == 0 || errno == ENOENT ? NULL : error_from_errno("%s: cannot write", now);
    free(now);
    free(old);
    free(name);
    return error;
}

Error *move_copy(const char *from, const char *to, const TunedFile *file)
{
    TRY(move_entry(from, to, xformat(COPIES_FOLDER "/%s" DEBUG_FILE_SUFFIX, file->name)));
    return move_entry(from, to, xformat(COPIES_FOLDER "/%s", file->name));
}

static Error *move_all_out(const TuneFolder *folder, Manifest *next)
{
    TRY(make_subfolders(folder->path, false));
    VEC_EACH (file, &next->files) {
        TRY(move_entry(folder->next, folder->path,
                       xformat(PROFILES_FOLDER "/%s.nprof", file->name)));
        if (has_copy(file))
            TRY(move_copy(folder->next, folder->path, file));
        // The move has changed its stamp, without which each run would hash it.
        TRY(identify_copy(folder->path, file));
    }
    TRY(manifest_write(folder->next, next));
    return move_entry(folder->next, folder->path, xstrdup(MANIFEST));
}

// Empties NEXT_FOLDER, from wherever an earlier call was stopped.
static Error *settle(const TuneFolder *folder)
{
    char *path = xformat("%s/" MANIFEST, folder->path);
    Manifest old;
    Manifest next;
    Error *none = manifest_read_at(folder->path, path, &old);
    Error *error = manifest_read(folder->path, &next);
    for (size_t i = 0; !error && !none && i < old.files.count; i++)
        error = remove_outdated(folder->path, &old.files.items[i], &next);
    if (!error)
        error = move_all_out(folder, &next);
    if (!error)
        folder_remove(folder->next);
    error_destroy(none);
    manifest_deinit(&next);
    manifest_deinit(&old);
    free(path);
    return error;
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
    folder->next = xformat("%s/" NEXT_FOLDER, path);
    TRY(folder_make(path));
    TRY(tune_folder_lock(path, &folder->lock));
    TRY(take_over(folder));
    TRY(refuse_applied(folder));
    if (access(folder->next, F_OK) == 0)
        TRY(settle(folder));
    TRY(scratch_create(path, &folder->scratch));
    interrupts_remove(folder->scratch.root, folder->created ? path : NULL);
    return make_subfolders(folder->scratch.path, true);
}

Error *tune_folder_commit(TuneFolder *folder, Manifest *manifest)
{
    const char *staged = folder->scratch.path;
    VEC_EACH (file, &manifest->files)
        TRY(identify_copy(staged, file));
    TRY(manifest_write(staged, manifest));
    interrupts_hold();
    Error *error = rename(staged, folder->next) == 0
                       ? settle(folder)
                       : error_from_errno("%s: cannot write", folder->path);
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
    free(folder->next);
}

Error *manifest_read_locked(const char *folder, Manifest *manifest, int *lock)
{
    *manifest = (Manifest){0};
    *lock = -1;
    if (access(folder, F_OK) == 0)
        TRY(tune_folder_lock(folder, lock));
    return manifest_read(folder, manifest);
}
