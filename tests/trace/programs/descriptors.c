// Each write has a size of its own, by which the test knows where it should be counted.
#include <fcntl.h>
#include <stdlib.h>
#include <sys/eventfd.h>
#include <sys/wait.h>
#include <unistd.h>

static void put(int fd, size_t size)
{
    static const char zeros[1024];
    if (write(fd, zeros, size) != (ssize_t)size)
        _exit(1);
}

static int create(const char *path)
{
    return open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
}

// The exec has closed the first descriptor, and no recorded call opens it again.
static int after_exec(void)
{
    put(STDOUT_FILENO, 2);
    put(eventfd(0, 0), 8);
    return 0;
}

int main(int argc, char **argv)
{
    if (argc > 1)
        return after_exec();
    int fd = create("forked");
    if (fork() == 0) {
        usleep(20000);
        put(fd, 1);
        _exit(0);
    }
    close(fd);
    fd = create("vforked");
    if (vfork() == 0) {
        dup2(fd, STDOUT_FILENO);
        _exit(execv(argv[0], (char *[]){argv[0], "child", NULL}));
    }
    while (wait(NULL) > 0)
        continue;
    put(STDOUT_FILENO, 16);

    int saved = fcntl(STDOUT_FILENO, F_DUPFD, 10);
    dup2(create("redirected"), STDOUT_FILENO);
    put(STDOUT_FILENO, 4);
    dup2(saved, STDOUT_FILENO);
    put(STDOUT_FILENO, 32);
    return 0;
}
