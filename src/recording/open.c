#include "recording/open.h"

#include "os/file_kind.h"
#include "recording/file.h"
#include "recording/folded.h"
#include "recording/perf/data.h"
#include "recording/recorded_file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#define MOST_PIPED_TEXT ((size_t)256 << 20)
#define MOST_PIPED_RECORDING ((size_t)8 << 30)

static Error *parse(const char *path, Cursor bytes, uint64_t written, Recording *recording)
{
    *recording = (Recording){0};
    if (kind_of_bytes(bytes) != FILE_RECORDING)
        TRY(folded_read(path, bytes, recording));
    else if (memcmp(bytes.data, RECORDING_MAGIC, strlen(RECORDING_MAGIC)) == 0)
        TRY(recording_file_read(path, bytes, recording));
    else
        TRY(perf_data_read(path, bytes, written, recording));
    recording_finish(recording);
    int64_t sum = 0;
    VEC_EACH (sample, &recording->samples)
        if (__builtin_add_overflow(sum, sample->weight, &sum))
            return error_new("%s: its counts add up to more than 2^63; scale them down", path);
    return NULL;
}

Error *recording_parse(const char *path, Cursor bytes, Recording *recording)
{
    return parse(path, bytes, 0, recording);
}

// A pipe does not say how old its bytes are.
static uint64_t time_written(const struct stat *status)
{
    return S_ISREG(status->st_mode) ? nanoseconds_of(status->st_mtim) : 0;
}

static Error *read_to_end(const char *path, int fd, Buffer *bytes)
{
    Error *error = buffer_read(bytes, fd, path, MOST_PIPED_TEXT);
    if (!error || kind_of_bytes(cursor_over(bytes->items, bytes->count, 0)) != FILE_RECORDING)
        return error;
    error_destroy(error);
    return buffer_read(bytes, fd, path, MOST_PIPED_RECORDING);
}

static Error *open_stream(const char *path, int fd, Recording *recording)
{
    Buffer bytes = {0};
    Error *error = read_to_end(path, fd, &bytes);
    struct stat status;
    if (!error)
        error = parse(path, cursor_over(bytes.items, bytes.count, 0),
                      fstat(fd, &status) == 0 ? time_written(&status) : 0, recording);
    VEC_FREE(&bytes);
    return error;
}

static Error *open_pipe(const char *path, Recording *recording)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return error_from_errno("%s", path);
    Error *error = open_stream(path, fd, recording);
    close(fd);
    return error;
}

Error *recording_open(const char *path, Recording *recording)
{
    *recording = (Recording){0};
    if (strcmp(path, "-") == 0)
        return open_stream("standard input", STDIN_FILENO, recording);
    struct stat status;
    if (stat(path, &status) == 0 && S_ISFIFO(status.st_mode))
        return open_pipe(path, recording);
    MappedFile file = {0};
    TRY(file_map(path, &file));
    Error *error =
        parse(path, cursor_over(file.data, file.size, 0), file_change_time(path), recording);
    file_unmap(&file);
    return error;
}
