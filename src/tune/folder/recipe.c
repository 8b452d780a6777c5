#include "tune/folder/recipe.h"

#include "base/memory.h"
#include "os/root.h"
#include "rewrite/full_names.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

void record_recipe(Manifest *manifest, const OptimizeOptions *recipe)
{
    const FunctionFilter *filter = &recipe->rewrite.filter;
    for (Pass pass = 0; pass < PASS_COUNT; pass++)
        if (recipe->passes.on[pass])
            VEC_PUSH(&manifest->passes, xstrdup(pass_key(pass)));
    manifest->cut_percent = recipe->cut_percent;
    manifest->heap = recipe->heap;
    manifest->heap.allocator = recipe->heap.allocator ? xstrdup(recipe->heap.allocator) : NULL;
    manifest->cpu = recipe->cpu ? xstrdup(recipe->cpu) : NULL;
    manifest->no_debug_info = recipe->rewrite.no_debug_info;
    strings_append(&manifest->filter.skip, filter->skip.items, filter->skip.count);
    strings_append(&manifest->filter.only, filter->only.items, filter->only.count);
}

OptimizeOptions recipe_of_folder(Manifest *manifest)
{
    StringVec paths = manifest_originals(manifest);
    note_full_names(&manifest->filter, &paths);
    VEC_FREE(&paths);
    OptimizeOptions recipe = {
        .rewrite = {.filter = manifest->filter, .no_debug_info = manifest->no_debug_info},
        .cpu = manifest->cpu,
        .cut_percent = manifest->cut_percent,
        .heap = manifest->heap,
    };
    VEC_EACH (key, &manifest->passes)
        if (pass_by_key(*key) != PASS_COUNT)
            recipe.passes.on[pass_by_key(*key)] = true;
    return recipe;
}

Error *match_owner(const char *copy, const char *original)
{
    struct stat status;
    if (geteuid() != 0 || stat(original, &status) != 0 || (status.st_mode & S_IROTH))
        return NULL;
    return chown(copy, status.st_uid, status.st_gid) ? error_from_errno("%s", copy) : NULL;
}

// A debugger looks from where the copy stands in, and takes only a relative path. Going up from the
// root leaves it there. No path leads out of another root, so there the link is the file's name.
static char *debug_link(const char *folder, const TunedFile *file)
{
    char *absolute = path_absolute(folder);
    char *link = starts_with(absolute, FOLDER_INSIDE)
                     ? xformat("%s" DEBUG_FILE_SUFFIX, file->name)
                     : xformat("../../../../../../../../../../../../../../../..%s/" COPIES_FOLDER
                               "/%s" DEBUG_FILE_SUFFIX,
                               absolute, file->name);
    free(absolute);
    return link;
}

Error *make_copy(const OptimizeOptions *recipe, const TunedFile *file, const CopyPlaces *places,
                 RewriteSummary *summary)
{
    char *copy = copy_path(places->copies, file);
    char *profile = profile_path(places->profiles, file);
    char *link = debug_link(places->final, file);
    OptimizeOptions options = *recipe;
    options.rewrite.input = file->original;
    options.rewrite.output = copy;
    options.rewrite.debug_link = link;
    options.profiles = (StringVec){.items = &profile, .count = !file->is_heap_only};
    options.sampled_offsets = file->sampled_offsets;
    options.heap = file->carries_heap ? recipe->heap : (HeapChoice){0};
    rewrite_summary_deinit(summary);
    Error *error = optimize_file(&options, summary);
    if (!error)
        error = match_owner(copy, file->original);
    free(link);
    free(profile);
    free(copy);
    return error;
}
