#include "tune/service/service.h"

#include "os/file.h"
#include "os/folder.h"
#include "os/new_file.h"
#include "text/text_file.h"
#include "text/utf8.h"
#include "tune/run.h"

#include <sys/stat.h>
#include <unistd.h>

#define SUFFIX ".service"

enum {
    MAX_UNIT_BYTES = 1 << 20
};

Error *service_name(const char *given, char **unit)
{
    static const char allowed[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789:-_.\\@";
    const char *dot = strrchr(given, '.');
    *unit = xformat("%s%s", given, dot && strcmp(dot, SUFFIX) == 0 ? "" : SUFFIX);
    if (**unit == '.' || given[strspn(given, allowed)])
        return error_new("'%s' is not the name of a systemd unit", given);
    return NULL;
}

// NULL if there is none. The caller frees it.
static char *find_unit_file(const char *root, const char *name)
{
    static const char *const folders[] = {
        "etc/systemd/system",           "run/systemd/system", "run/systemd/generator",
        "usr/local/lib/systemd/system", "lib/systemd/system", "usr/lib/systemd/system",
        "run/systemd/generator.late"};
    for (size_t i = 0; i < COUNT_OF(folders); i++) {
        char *path = xformat("%s/%s/%s", root, folders[i], name);
        struct stat status;
        if (lstat(path, &status) == 0)
            return path;
        free(path);
    }
    return NULL;
}

static bool has_own_root(const char *path)
{
    TextFile file;
    Error *error = text_file_read(path, MAX_UNIT_BYTES, NOT_TEXT, &file);
    bool has = false;
    for (const char *line; !error && (line = text_file_line(&file));)
        has |= starts_with(line, "RootDirectory") || starts_with(line, "RootImage");
    error_destroy(error);
    text_file_deinit(&file);
    return has;
}

static Error *check_unit(const Service *service)
{
    const char *at = strchr(service->unit, '@');
    char *path = find_unit_file(service->root, service->unit);
    if (!path && at) {
        char *template = xformat("%.*s@" SUFFIX, (int)(at - service->unit), service->unit);
        path = find_unit_file(service->root, template);
        free(template);
    }
    Error *error = NULL;
    if (!path)
        error = error_new("%s: there is no such service; 'systemctl list-unit-files' lists them",
                          service->unit);
    else if (has_own_root(path))
        error = error_new("%s: runs under a root of its own, where the files are other ones", path);
    free(path);
    return error;
}

// As one word, which systemd takes as it is.
static Error *write_word(Buffer *out, const char *start, const char *path)
{
    buffer_format(out, "\"%s", start);
    for (const char *at = path; *at;) {
        Character character = character_at(at);
        if (character.kind != CHARACTER_PLAIN)
            return error_new("%s: a unit file can name only paths of printable UTF-8", path);
        if (strchr("\"\\%", *at))
            VEC_PUSH(out, *at == '%' ? '%' : '\\');
        buffer_bytes(out, at, character.size);
        at += character.size;
    }
    VEC_PUSH(out, '"');
    return NULL;
}

// It may fail (-), runs as root outside the service's sandbox (+), and expands no variable (:).
static Error *write_hook(Buffer *out, const char *key, const char *flag, const char *tool,
                         const char *folder)
{
    buffer_format(out, "%s=", key);
    TRY(write_word(out, "-+:", tool));
    buffer_format(out, " apply --service %%n --%s ", flag);
    TRY(write_word(out, "", folder));
    VEC_PUSH(out, '\n');
    return NULL;
}

static Error *write_mount(Buffer *out, const char *path)
{
    buffer_format(out, "BindReadOnlyPaths=");
    TRY(write_word(out, "-" LINKS_FOLDER "/%n", path));
    VEC_PUSH(out, ':');
    TRY(write_word(out, "", path));
    VEC_PUSH(out, '\n');
    return NULL;
}

static Error *write_settings(Buffer *out, const char *tool, const char *folder,
                             const StandIns *files)
{
    TRY(check_trusted(tool));
    buffer_format(out, DROP_IN_MARK " --service'. Add --undo to remove it.\n[Service]\n");
    TRY(write_hook(out, "ExecCondition", "starting", tool, folder));
    TRY(write_hook(out, "ExecStartPost", "started", tool, folder));
    TRY(write_hook(out, "ExecStopPost", "started", tool, folder));
    VEC_EACH (file, files) {
        TRY(write_mount(out, file->original));
        VEC_EACH (link, file->links)
            TRY(write_mount(out, *link));
    }
    return NULL;
}

static Error *list_copies(const char *folder, const Manifest *manifest, StandIns *files)
{
    if (manifest_count(manifest, VERDICT_KEPT) == 0)
        return error_new("%s: keeps no tuned file, so there is nothing to apply", folder);
    TRY(check_allocator(folder, manifest));
    VEC_EACH (file, &manifest->files) {
        if (file->verdict != VERDICT_KEPT)
            continue;
        TRY(check_original(folder, file));
        TRY(check_copy_whole(folder, file));
        VEC_PUSH(files, stand_in_for(file, copy_path(folder, file)));
        TRY(check_fit_for_service(folder, &VEC_LAST(files)));
    }
    return NULL;
}

static Error *compose(const char *given_folder, Buffer *text)
{
    Manifest manifest;
    StandIns files = {0};
    char *tool = realpath("/proc/self/exe", NULL);
    char *folder = realpath(given_folder, NULL);
    Error *error = manifest_read(given_folder, &manifest);
    if (!error)
        error = tool && folder ? list_copies(folder, &manifest, &files)
                               : error_new("%s: cannot find the path of hone itself", given_folder);
    if (!error)
        error = write_settings(text, tool, folder, &files);
    free_copies(&files);
    manifest_deinit(&manifest);
    free(folder);
    free(tool);
    return error;
}

static bool holds(const char *path, const Buffer *text)
{
    MappedFile file = {0};
    error_destroy(file_map(path, &file));
    bool same =
        text->count && file.size == text->count && !memcmp(file.data, text->items, file.size);
    file_unmap(&file);
    return same;
}

static Error *add_drop_in(const char *path, const char *parent, const ApplyOptions *options,
                          ApplyOutcome *outcome)
{
    Buffer text = {0};
    Error *error = compose(options->folder, &text);
    *outcome = holds(path, &text) ? APPLY_DONE_BEFORE : APPLY_SWITCHED;
    if (!error && !options->dry_run && *outcome == APPLY_SWITCHED) {
        error = folder_make(parent);
        if (!error)
            error = file_write(path, FILE_DROP_IN, text.items, text.count, 0644);
    }
    VEC_FREE(&text);
    return error;
}

// It needs neither the tuned folder nor the unit.
static Error *remove_drop_in(const char *path, const char *parent, const ApplyOptions *options,
                             ApplyOutcome *outcome)
{
    *outcome = file_kind(path) == FILE_DROP_IN ? APPLY_SWITCHED : APPLY_DONE_BEFORE;
    if (options->dry_run || *outcome == APPLY_DONE_BEFORE)
        return NULL;
    if (unlink(path) != 0)
        return error_from_errno("%s: cannot remove", path);
    rmdir(parent);  // fails while it holds others
    return NULL;
}

Error *apply_to_service(const Service *service, const ApplyOptions *options, AppliedFiles *files)
{
    *files = (AppliedFiles){0};
    char *parent = xformat("%s/etc/systemd/system/%s.d", service->root, service->unit);
    char *path = xformat("%s/hone.conf", parent);
    ApplyOutcome outcome = APPLY_REFUSED;
    Error *error = file_kind(path) == FILE_DROP_IN && options->undo ? NULL : check_unit(service);
    if (!error)
        error = (options->undo ? remove_drop_in : add_drop_in)(path, parent, options, &outcome);
    if (!error)
        VEC_PUSH(files, (AppliedFile){xstrdup(path), outcome});
    free(path);
    free(parent);
    return error;
}
