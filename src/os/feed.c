#include "os/feed.h"

#include "os/interrupt.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

void feed_init(Feed *feed, const char *scratch)
{
    static const char own_input[] = "/proc/self/fd/0";
    *feed = (Feed){0};
    struct stat status;
    if (fstat(STDIN_FILENO, &status) != 0 || isatty(STDIN_FILENO))
        return;
    bool rereadable = S_ISCHR(status.st_mode) ||
                      (S_ISREG(status.st_mode) && lseek(STDIN_FILENO, 0, SEEK_CUR) == 0);
    feed->must_record = !rereadable || access(own_input, R_OK) != 0;
    feed->path = feed->must_record ? xformat("%s/input", scratch) : xstrdup(own_input);
}

static _Noreturn void be_recorder(int copy, int command)
{
    static char bytes[1 << 16];
    for (ssize_t size; (size = read(STDIN_FILENO, bytes, sizeof bytes)) > 0;)
        if (write(copy, bytes, (size_t)size) != size || write(command, bytes, (size_t)size) != size)
            break;
    _exit(0);
}

static Error *start_recorder(Feed *feed, int copy, int *fd)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return error_from_errno("cannot record standard input");
    pid_t pid = fork_helper();
    if (pid == 0)
        be_recorder(copy, ends[1]);
    Error *error = pid < 0 ? error_from_errno("cannot record standard input") : NULL;
    close(ends[1]);
    *fd = ends[0];
    feed->recorder = MAX(pid, 0);
    feed->must_record = false;
    return error;
}

Error *feed_open(Feed *feed, int *fd)
{
    *fd = -1;
    if (!feed->path)
        return NULL;
    int flags = feed->must_record ? O_WRONLY | O_CREAT : O_RDONLY;
    int file = open(feed->path, flags | O_CLOEXEC, 0600);
    if (file < 0)
        return error_from_errno("cannot repeat standard input");
    if (!feed->must_record) {
        *fd = file;
        return NULL;
    }
    Error *error = start_recorder(feed, file, fd);
    close(file);
    return error;
}

void feed_close(Feed *feed, int fd)
{
    if (feed->recorder) {
        kill(feed->recorder, SIGKILL);
        waitpid(feed->recorder, NULL, 0);
        feed->recorder = 0;
    }
    if (fd >= 0)
        close(fd);
}

void feed_deinit(Feed *feed)
{
    free(feed->path);
    *feed = (Feed){0};
}
