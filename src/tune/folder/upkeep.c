// A copy is used only while the manifest's hash fits its original. So each step here may write the
// other files first, or remove them last, and a kill leaves a folder that is safe to use.
#include "tune/folder/upkeep.h"

#include "base/memory.h"
#include "os/links.h"
#include "profile/load.h"
#include "tune/folder/backup.h"
#include "tune/folder/folder.h"
#include "tune/folder/recipe.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

FileState file_state(const TunedFile *file)
{
    if (access(file->original, F_OK) != 0)
        return STATE_MISSING;
    if (identity_matches(&file->original_id, file->original))
        return STATE_CURRENT;
    return identity_matches(&file->copy_id, file->original) ? STATE_APPLIED : STATE_CHANGED;
}

const char *file_state_key(FileState state)
{
#define X(name, key) key,
    static const char *const keys[] = {FILE_STATES(X)};
#undef X
    return keys[state];
}

static Error *unlock(int lock, Error *error)
{
    if (lock >= 0)
        close(lock);
    return error;
}

static Error *drop_one(const char *folder, TunedFile *file, Manifest *manifest)
{
    if (file_state(file) == STATE_APPLIED)
        return error_new("%s: its copy is in place; run 'hone apply --undo' first", file->original);
    TunedFile dropped = *file;
    memmove(file, file + 1, (size_t)(&VEC_POP(&manifest->files) - file) * sizeof *file);
    if (dropped.verdict == VERDICT_KEPT)
        manifest->measured = (Comparison){0};
    Error *error = manifest_write(folder, manifest);
    if (!error)
        error = remove_outdated(folder, &dropped, manifest);
    tuned_file_deinit(&dropped);
    return error;
}

static Error *drop_named(const char *folder, const char *name, Manifest *manifest)
{
    VEC_EACH (file, &manifest->files)
        if (strcmp(file->name, name) == 0 || strcmp(file->original, name) == 0 ||
            file_is_same(file->original, name))
            return drop_one(folder, file, manifest);
    return error_new("%s: is not in %s; 'hone status' lists what is", name, folder);
}

Error *drop_file(const char *folder, const char *name, Manifest *manifest)
{
    int lock;
    Error *error = manifest_read_locked(folder, manifest, &lock);
    return unlock(lock, error ? error : drop_named(folder, name, manifest));
}

static Error *adopt_unproven(const char *folder, Manifest *manifest)
{
    if (!manifest_count(manifest, VERDICT_UNPROVEN))
        return error_new("%s: holds no unproven copy", folder);
    VEC_EACH (file, &manifest->files)
        if (file->verdict == VERDICT_UNPROVEN)
            TRY(check_copy_whole(folder, file));
    replace_verdicts(manifest, VERDICT_UNPROVEN, VERDICT_KEPT);
    return manifest_write(folder, manifest);
}

Error *adopt_files(const char *folder, Manifest *manifest)
{
    int lock;
    Error *error = manifest_read_locked(folder, manifest, &lock);
    return unlock(lock, error ? error : adopt_unproven(folder, manifest));
}

// A new version of a library has another path, to which the name that programs ask for leads.
static bool follow_library(const char *folder, TunedFile *file)
{
    char *copy = copy_path(folder, file);
    ElfFile elf;
    error_destroy(elf_open(copy, &elf));
    const Elf64_Dyn *name = elf_dynamic(&elf, DT_SONAME);
    const Section *tags = elf_section_of_type(&elf, SHT_DYNAMIC);
    char *link = name && tags ? xformat("%.*s%s", (int)(path_name(file->original) - file->original),
                                        file->original,
                                        elf_string(&elf, tags->header.sh_link, name->d_un.d_val))
                              : NULL;
    char *path = link ? realpath(link, NULL) : NULL;
    if (path) {
        free(file->original);
        file->original = path;
    }
    free(link);
    elf_deinit(&elf);
    free(copy);
    return path != NULL;
}

static Error *carry_counts(const char *folder, const TunedFile *file, const Progress *progress)
{
    char *path = profile_path(folder, file);
    Profile profile;
    ProfileMatch match;
    ProfileSources sources = {&(StringVec){.items = &path, .count = 1}, .match_stale = true};
    Error *error = load_profiles_for(&sources, file->original, &profile, &match);
    if (!error)
        error = profile_write(path, &profile);
    if (!error && match.weight > 0)
        progress_note(progress, "%s: matched %.1f%% of the old counts", file->original,
                      100 * match.matched_weight / match.weight);
    profile_deinit(&profile);
    free(path);
    return error;
}

static Error *refresh_one(const char *folder, const Progress *progress, Manifest *manifest,
                          TunedFile *file)
{
    progress_step(progress, "refreshing %s", file->name);
    if (is_privileged(file->original))
        return error_new("%s: is now set-id or has capabilities, which a copy would lack; take it "
                         "out with 'hone drop'",
                         file->original);
    Identity original;
    TRY(identity_read(file->original, &original));
    if (!file->is_heap_only)
        TRY(carry_counts(folder, file, progress));
    OptimizeOptions recipe = recipe_of_folder(manifest);
    TRY(make_copy(&recipe, file, &(CopyPlaces){folder, folder, folder}, &file->summary));
    TRY(identify_copy(folder, file));
    file->original_id = original;
    file->is_untried = true;
    string_vec_free(&file->links);
    find_hard_links(file->original, &file->links);
    backup_remove(folder, file);
    return manifest_write(folder, manifest);
}

static Error *refresh_all(const char *folder, const Progress *progress, Manifest *manifest)
{
    Error *first = NULL;
    VEC_EACH (file, &manifest->files) {
        if (has_copy(file) && file_state(file) == STATE_MISSING && follow_library(folder, file))
            first = error_first(first, manifest_write(folder, manifest));
        if (has_copy(file) && file_state(file) == STATE_CHANGED)
            first = error_first(first, refresh_one(folder, progress, manifest, file));
    }
    return first;
}

Error *refresh_files(const char *folder, const Progress *progress, Manifest *manifest)
{
    int lock;
    Error *error = manifest_read_locked(folder, manifest, &lock);
    return unlock(lock, error ? error : refresh_all(folder, progress, manifest));
}
