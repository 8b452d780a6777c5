// Each folder has its own note: that folder, and the path that `hone record` was given there, each
// with a NUL.
#include "recording/last.h"

#include "os/folder.h"
#include "os/new_file.h"
#include "recording/open.h"
#include "recording/recorded_file.h"

#include <inttypes.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

static char *notes_folder(void)
{
    const char *state = getenv("XDG_STATE_HOME");
    if (state && state[0] == '/')
        return xformat("%s/hone/last-recordings", state);
    // Under sudo, HOME may still be another user's.
    const char *home = getenv("HOME");
    struct stat status;
    if (!home || stat(home, &status) != 0 || status.st_uid != geteuid())
        return NULL;
    return xformat("%s/.local/state/hone/last-recordings", home);
}

static char *note_path(void)
{
    char *folder = notes_folder();
    char *here = getcwd(NULL, 0);
    char *path =
        folder && here ? xformat("%s/%016" PRIx64, folder, XXH3_64bits(here, strlen(here))) : NULL;
    free(here);
    free(folder);
    return path;
}

char *last_recording(void)
{
    char *note = note_path();
    MappedFile file = {0};
    if (note)
        error_destroy(file_map(note, &file));
    Cursor in = cursor_over(file.data, file.size, 0);
    const char *folder = cursor_string(&in);
    const char *path = cursor_string(&in);
    uint64_t time = file_is_same(folder, ".") ? file_change_time(path) : 0;
    char *last = xstrdup(time > file_change_time(DEFAULT_RECORDING) ? path : DEFAULT_RECORDING);
    file_unmap(&file);
    free(note);
    return last;
}

static void write_note(const char *note, const char *here, const char *path)
{
    Buffer text = {0};
    buffer_string(&text, here);
    buffer_string(&text, path);
    char *folder = path_folder(note);
    error_destroy(folder_make(folder));
    error_destroy(file_write(note, FILE_ANY, text.items, text.count, 0600));
    free(folder);
    VEC_FREE(&text);
}

void remember_recording(const char *path)
{
    char *note = note_path();
    char *here = getcwd(NULL, 0);
    char *last = last_recording();
    bool is_plain = strcmp(path, DEFAULT_RECORDING) == 0 && strcmp(last, DEFAULT_RECORDING) == 0;
    if (note && here && !is_plain)
        write_note(note, here, path);
    free(last);
    free(here);
    free(note);
}
