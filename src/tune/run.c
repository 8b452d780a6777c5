#include "tune/run.h"

#include "os/mirror.h"
#include "os/namespace.h"
#include "os/scratch.h"
#include "os/watch.h"

#include <unistd.h>

Error *check_original(const char *folder, const TunedFile *file)
{
    if (access(file->original, R_OK) != 0)
        return error_from_errno("%s: cannot read the file that %s was tuned from", file->original,
                                folder);
    if (!identity_matches(&file->original_id, file->original))
        return error_new("%s: has changed since %s was tuned; run 'hone refresh'", file->original,
                         folder);
    if (is_privileged(file->original))
        return error_new("%s: is now set-id or has capabilities, which its copy would lack; run "
                         "'hone tune' again",
                         file->original);
    return NULL;
}

// A copy stands for one exact original, and any other runs as it is.
static Error *add_stand_in(const char *folder, const Manifest *manifest, const TunedFile *file,
                           const Progress *progress, StandIns *files)
{
    Error *error = check_original(folder, file);
    if (!error && file->carries_heap)
        error = check_allocator(folder, manifest);
    // After `hone apply`, or inside another `hone run`, the copy is in place already.
    if (error && !identity_matches(&file->copy_id, file->original))
        progress_note(progress, "not using the copy of %s: %s", file->name, error->message);
    if (error) {
        error_destroy(error);
        return NULL;
    }
    VEC_PUSH(files, stand_in_for(file, copy_path(folder, file)));
    return check_copy_whole(folder, file);
}

static Error *run_from_mirror(const char *folder, Command command, int *status)
{
    Scratch scratch;
    Error *error = scratch_create(NULL, &scratch);
    if (error) {
        error_destroy(error);
        scratch_destroy(&scratch);
        error = scratch_create(folder, &scratch);
    }
    command.mirror = scratch.path;
    if (!error)
        error = mirror_build(command.mirror, &command.files, command.argv[0]);
    if (!error)
        error = run_in_foreground(&command, status, NULL);
    scratch_destroy(&scratch);
    return error;
}

Error *list_stand_ins(const RunOptions *options, const Manifest *manifest, const Progress *progress,
                      StandIns *files)
{
    size_t used = 0;
    VEC_EACH (file, &manifest->files) {
        if (file->verdict != VERDICT_KEPT && !(options->with_unproven && has_copy(file)))
            continue;
        used++;
        TRY(add_stand_in(options->folder, manifest, file, progress, files));
    }
    if (!used)
        progress_note(progress, "%s keeps no tuned file, so the originals run", options->folder);
    return NULL;
}

static Error *run_kept(const RunOptions *options, const Manifest *manifest,
                       const Progress *progress, Command *command, int *status)
{
    TRY(list_stand_ins(options, manifest, progress, &command->files));
    if (command->files.count && must_use_mirror(&command->files, options->mirror, progress))
        return run_from_mirror(options->folder, *command, status);
    return command_exec(command, status);
}

Error *run_tuned(const RunOptions *options, const Progress *progress, int *status)
{
    Manifest manifest;
    Command command = {.argv = options->argv};
    Error *error = manifest_read(options->folder, &manifest);
    if (!error)
        error = run_kept(options, &manifest, progress, &command, status);
    free_copies(&command.files);
    manifest_deinit(&manifest);
    return error;
}
