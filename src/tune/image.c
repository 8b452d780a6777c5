#include "tune/image.h"

#include "os/child.h"
#include "os/folder.h"
#include "os/root.h"
#include "os/scratch.h"
#include "tune/folder/backup.h"
#include "tune/folder/manifest.h"

#include <jansson.h>
#include <sys/mman.h>
#include <unistd.h>

#define SELF "/proc/self/exe"

// Training may write all over its root, so the layer is made from another.
typedef struct {
    const ImageOptions *options;
    const Progress *progress;
    StringVec paths;  // owns the rest
    char *image, *source, *training, *pristine, *folder;
} Work;

static char *keep(Work *work, char *path)
{
    VEC_PUSH(&work->paths, path);
    return path;
}

// Only hone's own messages are shown as they come.
static Error *run_tool(const char *subject, char *const *argv)
{
    bool is_own = strcmp(argv[0], SELF) == 0;
    int said = memfd_create("errors", MFD_CLOEXEC);
    Launch launch = {STDIN_FILENO, is_own ? STDOUT_FILENO : -1, is_own ? STDERR_FILENO : said,
                     .one_core = false};
    Child child;
    Error *error = child_start(&(Command){.argv = argv}, &launch, &child);
    ChildEnd end = error ? (ChildEnd){0} : child_wait(&child);
    if (end.status != 0) {
        char *outcome = outcome_text(&end, said);
        error = is_own ? error_new("%s: is not written, since 'hone %s' failed", subject, argv[1])
                       : error_new("%s: %s %s", subject, argv[0], outcome);
        free(outcome);
    }
    close(said);
    return error;
}

#define RUN_TOOL(subject, ...) run_tool(subject, (char *const[]){__VA_ARGS__, NULL})

static Error *unpack(const Work *work, char *bundle)
{
    char *rootless = geteuid() ? "--rootless=true" : "--rootless=false";
    return RUN_TOOL(work->options->input, "umoci", "unpack", rootless, "--image", work->image,
                    bundle);
}

// umoci has turned the image's settings into those for a runtime, with names resolved.
static void add_settings(const ImageOptions *options, const json_t *process, StringVec *words)
{
    size_t i;
    const json_t *text;
    json_array_foreach(json_object_get(process, "env"), i, text)
        VEC_PUSH(words, xformat("--env=%s", json_string_value(text)));
    const json_t *user = json_object_get(process, "user");
    json_int_t uid = json_integer_value(json_object_get(user, "uid"));
    if (uid && !options->has_user && geteuid() == 0)
        VEC_PUSH(words, xformat("--user=%lld:%lld", uid,
                                json_integer_value(json_object_get(user, "gid"))));
    if (!options->has_workdir)
        VEC_PUSH(words,
                 xformat("--workdir=%s", json_string_value(json_object_get(process, "cwd"))));
    strings_append(words, options->words.items, options->words.count);
    VEC_PUSH(words, xstrdup("--"));
    if (options->argv) {
        strings_append(words, options->argv, SIZE_MAX);
        return;
    }
    json_array_foreach(json_object_get(process, "args"), i, text)
        VEC_PUSH(words, xstrdup(json_string_value(text)));
}

static Error *train(Work *work)
{
    char *root = keep(work, xformat("%s/rootfs", work->training));
    json_t *settings =
        json_load_file(keep(work, xformat("%s/config.json", work->training)), 0, NULL);
    if (!settings)
        return error_new("%s: umoci gave no settings for it", work->options->input);
    StringVec words = {0};
    strings_append(&words, (char *const[]){SELF, "tune", "--root", root, "-o", work->folder, NULL},
                   SIZE_MAX);
    add_settings(work->options, json_object_get(settings, "process"), &words);
    json_decref(settings);
    VEC_PUSH(&words, NULL);
    Error *error = run_tool(work->options->output, words.items);
    string_vec_free(&words);
    return error;
}

static Error *check_gain(const Work *work)
{
    Manifest manifest;
    Error *error = manifest_read(work->folder, &manifest);
    if (!error && !manifest_count(&manifest, VERDICT_KEPT))
        error = error_new("%s: is not written, since no copy was kept", work->options->output);
    manifest_deinit(&manifest);
    return error;
}

// The layer is to hold nothing but the copies.
static Error *install_copies(Work *work)
{
    char *root = keep(work, xformat("%s/rootfs", work->pristine));
    VEC(const char *) missing = {0};
    for (const char *const *name = root_mount_points; *name; name++)
        if (access(keep(work, xformat("%s/%s", root, *name)), F_OK) != 0)
            VEC_PUSH(&missing, VEC_LAST(&work->paths));
    Error *error =
        RUN_TOOL(work->options->output, SELF, "apply", "-q", "--root", root, work->folder);
    VEC_EACH (path, &missing)
        rmdir(*path);
    VEC_FREE(&missing);
    folder_remove(keep(work, xformat("%s/" BACKUPS_FOLDER, work->folder)));
    return error;
}

static Error *run_steps(Work *work)
{
    char *input = (char *)work->options->input;
    char *output = (char *)work->options->output;
    progress_step(work->progress, "unpacking %s", input);
    TRY(RUN_TOOL(input, "skopeo", "copy", "-q", "--", input, work->source));
    TRY(unpack(work, work->training));
    TRY(train(work));
    TRY(check_gain(work));
    progress_step(work->progress, "writing %s", output);
    TRY(unpack(work, work->pristine));
    TRY(install_copies(work));
    TRY(RUN_TOOL(output, "umoci", "repack", "--history.created_by", "hone image", "--image",
                 work->image, work->pristine));
    return RUN_TOOL(output, "skopeo", "copy", "-q", "--", work->source, output);
}

static Error *check_name(const char *name)
{
    if (!strchr(name, ':'))
        return error_new("%s: spell it as for skopeo, such as oci:DIR:TAG or docker-archive:FILE",
                         name);
    return NULL;
}

Error *tune_image(const ImageOptions *options, const Progress *progress)
{
    TRY(check_name(options->input));
    TRY(check_name(options->output));
    Scratch scratch;
    Work work = {options, progress, .image = NULL};
    Error *error = scratch_create(NULL, &scratch);
    if (!error) {
        work.image = keep(&work, xformat("%s/image:tuned", scratch.path));
        work.source = keep(&work, xformat("oci:%s", work.image));
        work.training = keep(&work, xformat("%s/training", scratch.path));
        work.pristine = keep(&work, xformat("%s/pristine", scratch.path));
        work.folder = keep(&work, options->folder ? xstrdup(options->folder)
                                                  : xformat("%s/tuned", scratch.path));
        error = run_steps(&work);
        // An image may have folders that their owner cannot write.
        error_destroy(RUN_TOOL(scratch.path, "chmod", "-R", "u+rwX", scratch.path));
    }
    scratch_destroy(&scratch);
    string_vec_free(&work.paths);
    return error;
}
