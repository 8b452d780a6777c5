// There is no journal. What each name holds, by its hash, says how far an earlier run got. A file's
// own path is switched after its other hard links, so those that hold what it does not are its
// links still, and the manifest lists them all before the first one is touched.
#include "tune/apply/apply.h"

#include "os/file.h"
#include "os/interrupt.h"
#include "os/links.h"
#include "tune/apply/replace.h"
#include "tune/folder/backup.h"
#include "tune/folder/folder.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

typedef enum {
    HOLDS_ORIGINAL,
    HOLDS_COPY,
    HOLDS_OTHER,
} Holding;

typedef struct {
    TunedFile *file;
    struct stat status;  // from before it was read, so that no later change goes unseen
    Holding holding;
    Replacement replacement;
} Target;

typedef struct {
    const char *folder;
    Holding goal;
    bool dry_run;
    int lock;
    char *backups, *staging;
    Manifest manifest;
    bool links_changed;
    VEC(Target) targets;
    Error *refusal;  // the first file that could not be put back
    AppliedFiles *done;
} Applying;

static Holding holding_of(const TunedFile *file, const char *path)
{
    struct stat status;
    if (lstat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return HOLDS_OTHER;
    Identity now = {0};
    error_destroy(identity_read(path, &now));
    if (hash_equal(now.hash, file->original_id.hash))
        return HOLDS_ORIGINAL;
    return hash_equal(now.hash, file->copy_id.hash) ? HOLDS_COPY : HOLDS_OTHER;
}

// Whatever would make a rename fail once others have succeeded.
static Error *check_replaceable(const char *path)
{
    struct statx status = {0};
    statx(AT_FDCWD, path, AT_SYMLINK_NOFOLLOW, 0, &status);
    if (status.stx_attributes & (STATX_ATTR_IMMUTABLE | STATX_ATTR_APPEND))
        return error_new("%s: is protected from change; see chattr(1)", path);
    if (status.stx_attributes & STATX_ATTR_MOUNT_ROOT)
        return error_new("%s: is a mount point, as under 'hone run'; it cannot be replaced", path);
    char *folder = path_folder(path);
    Error *error = NULL;
    if (access(folder, W_OK) != 0)
        error =
            error_from_errno("%s: cannot replace%s", path, errno == EACCES ? " without root" : "");
    free(folder);
    return error;
}

static bool is_link_of(const char *link, const char *path)
{
    struct stat status;
    return lstat(link, &status) == 0 && S_ISREG(status.st_mode) && file_is_same(link, path);
}

static bool was_switched_first(const Target *target, const char *link)
{
    Holding holding = holding_of(target->file, link);
    return holding != HOLDS_OTHER && holding != target->holding;
}

// Links may have come and gone since the tuning.
static Error *update_links(Applying *run, const Target *target)
{
    TunedFile *file = target->file;
    StringVec links = {0};
    VEC_EACH (link, &file->links)
        if (is_link_of(*link, file->original))
            strings_add(&links, *link);
    bool found_all = find_hard_links(file->original, &links);
    VEC_EACH (link, &file->links)
        if (was_switched_first(target, *link))
            strings_add(&links, *link);
    run->links_changed |= links.count != file->links.count;
    VEC_EACH (link, &links)
        run->links_changed |= !strings_contain(&file->links, *link);
    string_vec_free(&file->links);
    file->links = links;
    // Such a link is no reason to leave a copy in place, only one not to install it.
    if (!found_all && run->goal == HOLDS_COPY && target->holding != HOLDS_COPY)
        return error_new("%s: has hard links that were not found; add a 'link PATH' line for each "
                         "to %s/manifest",
                         file->original, run->folder);
    return NULL;
}

static Error *examine(Applying *run, Target *target)
{
    const TunedFile *file = target->file;
    if (access(file->original, R_OK) != 0 || lstat(file->original, &target->status) != 0)
        return error_from_errno("%s: cannot read the file that %s was tuned from", file->original,
                                run->folder);
    target->holding = holding_of(file, file->original);
    if (target->holding == HOLDS_OTHER)
        return error_new(
            "%s: has changed since %s was tuned, so it is left as it is; run 'hone tune' again",
            file->original, run->folder);
    TRY(update_links(run, target));
    VEC_EACH (link, &file->links)
        TRY(check_replaceable(*link));
    return check_replaceable(file->original);
}

static Error *load_copy(const Applying *run, const TunedFile *file, Buffer *contents)
{
    char *path = copy_path(run->folder, file);
    Error *error = read_if_hash(path, file->copy_id.hash, contents)
                       ? NULL
                       : error_new("%s: is missing or damaged; run 'hone tune' again", path);
    free(path);
    return error;
}

static Error *prepare(Applying *run, Target *target)
{
    if (run->dry_run)
        return examine(run, target);
    const TunedFile *file = target->file;
    remove_leftovers(file->original);
    VEC_EACH (link, &file->links)
        remove_leftovers(*link);
    TRY(examine(run, target));
    if (target->holding == run->goal)
        return NULL;
    Buffer contents = {0};
    Error *error = run->goal == HOLDS_COPY ? load_copy(run, file, &contents)
                                           : backup_load(run->folder, file, &contents);
    if (!error)
        error =
            replacement_prepare(file->original, &target->status, &contents, &target->replacement);
    VEC_FREE(&contents);
    if (!error && run->goal == HOLDS_COPY)
        error = backup_save(run->folder, file);
    return error;
}

// Applying is all or nothing. Undoing puts back all that it can.
static Error *prepare_all(Applying *run)
{
    VEC_EACH (file, &run->manifest.files) {
        if (file->verdict != VERDICT_KEPT)
            continue;
        Target target = {.file = file};
        Error *error = prepare(run, &target);
        if (!error) {
            VEC_PUSH(&run->targets, target);
            continue;
        }
        replacement_close(&target.replacement);
        if (run->goal == HOLDS_COPY)
            return error;
        VEC_PUSH(run->done, (AppliedFile){xstrdup(file->original), APPLY_REFUSED});
        run->refusal = error_first(run->refusal, error);
    }
    return NULL;
}

static Error *switch_one(const Applying *run, Target *target)
{
    const TunedFile *file = target->file;
    if (target->holding == run->goal)
        TRY(relink(file->original, &file->links, run->staging));
    else
        TRY(replacement_commit(&target->replacement, &file->links, run->staging));
    if (run->goal == HOLDS_ORIGINAL)
        backup_remove(run->folder, file);
    return NULL;
}

static Error *switch_all(Applying *run)
{
    VEC_EACH (target, &run->targets) {
        if (!run->dry_run)
            TRY(switch_one(run, target));
        ApplyOutcome outcome = target->holding == run->goal ? APPLY_DONE_BEFORE : APPLY_SWITCHED;
        VEC_PUSH(run->done, (AppliedFile){xstrdup(target->file->original), outcome});
    }
    return NULL;
}

static Error *open_folder(Applying *run)
{
    TRY(manifest_read_locked(run->folder, &run->manifest, &run->lock));
    if (manifest_count(&run->manifest, VERDICT_KEPT) == 0)
        return error_new("%s: keeps no tuned file, so there is nothing to apply or undo",
                         run->folder);
    if (run->goal == HOLDS_COPY)
        TRY(check_allocator(run->folder, &run->manifest));
    if (run->dry_run)
        return NULL;
    // Private, since a set-id file may pass through it.
    if (mkdir(run->backups, 0700) != 0 && errno != EEXIST && run->goal == HOLDS_COPY)
        return error_from_errno("%s: cannot create the folder", run->backups);
    unlink(run->staging);
    return NULL;
}

static Error *apply(Applying *run)
{
    TRY(open_folder(run));
    TRY(prepare_all(run));
    if (run->links_changed && !run->dry_run)
        TRY(manifest_write(run->folder, &run->manifest));
    interrupts_hold();
    Error *error = switch_all(run);
    interrupts_release();
    if (!error)
        return NULL;
    Error *advice = error_new("%s; run this again, or undo it", error->message);
    error_destroy(error);
    return advice;
}

Error *apply_folder(const ApplyOptions *options, AppliedFiles *files)
{
    const char *folder = options->folder;
    *files = (AppliedFiles){0};
    Applying run = {
        .folder = folder,
        .goal = options->undo ? HOLDS_ORIGINAL : HOLDS_COPY,
        .dry_run = options->dry_run,
        .lock = -1,
        .backups = xformat("%s/" BACKUPS_FOLDER, folder),
        .staging = xformat("%s/" BACKUPS_FOLDER "/next", folder),
        .done = files,
    };
    Error *error = apply(&run);
    VEC_EACH (target, &run.targets)
        replacement_close(&target->replacement);
    if (run.manifest.files.count && !run.dry_run)
        rmdir(run.backups);  // fails while it holds any
    if (run.lock >= 0)
        close(run.lock);
    VEC_FREE(&run.targets);
    manifest_deinit(&run.manifest);
    free(run.staging);
    free(run.backups);
    return error_first(error, run.refusal);
}

void applied_files_deinit(AppliedFiles *files)
{
    VEC_EACH (file, files)
        free(file->path);
    VEC_FREE(files);
}
