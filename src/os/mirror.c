#include "os/mirror.h"

#include "base/buffer.h"
#include "os/file.h"
#include "os/folder.h"
#include "os/new_file.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    const char *root;
    StringVec placed;   // the real paths that the mirror holds as files
    StringVec folders;  // all that lead to them; the top one is ""
} Mirror;

// A hard link would let the command write to the file itself.
static Error *copy_file(const char *from, const char *to)
{
    MappedFile file;
    TRY(file_map(from, &file));
    Error *error = file_write(to, FILE_ANY, file.data, file.size, file.mode & 0555);
    file_unmap(&file);
    return error;
}

static Error *place_file(Mirror *mirror, const char *original, const char *copy)
{
    if (strings_contain(&mirror->placed, original))
        return NULL;
    strings_add(&mirror->placed, original);
    for (const char *slash = original; slash; slash = strchr(slash + 1, '/')) {
        char *folder = xformat("%.*s", (int)(slash - original), original);
        strings_add(&mirror->folders, folder);
        free(folder);
    }
    char *path = xformat("%s%s", mirror->root, original);
    char *folder = path_folder(path);
    Error *error = folder_make(folder);
    if (!error)
        error = copy_file(copy, path);
    free(folder);
    free(path);
    return error;
}

// A program looks beside its real path, so a link to it would lead back out of the mirror.
static Error *place_launcher(Mirror *mirror, const char *program)
{
    char *real = program ? realpath(program, NULL) : NULL;
    bool is_plain = real && file_kind(real) == FILE_PROGRAM && !is_privileged(real);
    Error *error = is_plain ? place_file(mirror, real, real) : NULL;
    free(real);
    return error;
}

static Error *place_files(Mirror *mirror, const StandIns *files, const char *command)
{
    VEC_EACH (file, files) {
        TRY(place_file(mirror, file->original, file->copy));
        VEC_EACH (name, file->links)
            if (file_is_same(*name, file->original))
                TRY(place_file(mirror, *name, file->copy));
    }
    VEC_EACH (file, files)
        TRY(place_launcher(mirror, file->launcher));
    char *program = find_program(command);
    Error *error = place_launcher(mirror, program);
    free(program);
    return error;
}

// Links to mirrored things, such as g++ to g++-12 or /lib to /usr/lib, stay inside the mirror.
static char *link_target(const Mirror *mirror, const char *path)
{
    struct stat status;
    bool is_link = lstat(path, &status) == 0 && S_ISLNK(status.st_mode);
    char *real = is_link ? realpath(path, NULL) : NULL;
    bool inside =
        real && (strings_contain(&mirror->placed, real) || strings_contain(&mirror->folders, real));
    char *target = inside ? xformat("%s%s", mirror->root, real) : xstrdup(path);
    free(real);
    return target;
}

static Error *link_the_rest(const Mirror *mirror, const char *folder)
{
    StringVec names = {0};
    folder_list(*folder ? folder : "/", &names);
    Error *error = NULL;
    for (size_t i = 0; !error && i < names.count; i++) {
        char *path = xformat("%s%s/%s", mirror->root, folder, names.items[i]);
        char *target = link_target(mirror, path + strlen(mirror->root));
        if (symlink(target, path) != 0 && errno != EEXIST)
            error = error_from_errno("%s: cannot write", path);
        free(target);
        free(path);
    }
    string_vec_free(&names);
    return error;
}

Error *mirror_build(const char *root, const StandIns *files, const char *command)
{
    if (strpbrk(root, ":;"))
        return error_new("%s: a search path cannot hold ':' or ';'; use another folder", root);
    Mirror mirror = {.root = root};
    Error *error = place_files(&mirror, files, command);
    for (size_t i = 0; !error && i < mirror.folders.count; i++)
        error = link_the_rest(&mirror, mirror.folders.items[i]);
    string_vec_free(&mirror.placed);
    string_vec_free(&mirror.folders);
    return error;
}

// Where `path` leads within the mirror; NULL if it only leads out again.
static char *path_inside(const char *root, const char *path)
{
    char *real = realpath(path, NULL);
    char *inside = real ? xformat("%s%s", root, real) : NULL;
    if (inside && file_is_same(inside, real)) {
        free(inside);
        inside = NULL;
    }
    free(real);
    return inside;
}

static void set_search_path(const char *variable, const StringVec *folders, const char *root)
{
    Buffer list = {0};
    VEC_EACH (folder, folders) {
        char *inside = path_inside(root, *folder);
        buffer_format(&list, ":%s", inside ? inside : *folder);
        free(inside);
    }
    buffer_string(&list, "");
    if (folders->count)
        setenv(variable, (char *)list.items + 1, 1);
    VEC_FREE(&list);
}

static void redirect_searches(const char *root, const StandIns *files)
{
    StringVec folders = {0};
    split_search_path(getenv("PATH"), &folders);
    set_search_path("PATH", &folders, root);
    string_vec_free(&folders);

    split_search_path(getenv("LD_LIBRARY_PATH"), &folders);
    VEC_EACH (file, files) {
        char *folder = path_folder(file->original);
        if (strstr(path_name(file->original), ".so"))
            strings_add(&folders, folder);
        free(folder);
    }
    set_search_path("LD_LIBRARY_PATH", &folders, root);
    string_vec_free(&folders);
}

char *mirror_enter(const char *root, const StandIns *files, char **name)
{
    char *program = find_program(*name);
    char *inside = program ? path_inside(root, program) : NULL;
    free(program);
    redirect_searches(root, files);
    // Some programs go by argv[0]. A bare name now leads into the mirror; so should a full path.
    char *renamed = xformat("%s%s", root, *name);
    if (inside && **name == '/' && file_is_same(renamed, inside)) {
        free(*name);
        *name = renamed;
    } else {
        free(renamed);
    }
    return inside;
}
