// Makes known calls of the groups io, memory and process, and prints what it can see of them.
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

static char data[200000];
static volatile size_t large = sizeof data;

static void show(long result)
{
    printf("%ld/%d ", result, errno);
    errno = EDOM;
}

static void use_files(void)
{
    show(open("missing", O_RDONLY));
    show(open((char *)8, O_RDONLY));
    int fd = open("data", O_RDWR | O_CREAT | O_TRUNC, 0640);
    for (int i = 0; i < 10; i++)
        show(write(fd, data, 1000));
    int copy = dup(fd);
    show(pread(copy, data, 4000, 8000));
    struct stat status;
    fstat(fd, &status);
    show(status.st_mode);
    show(close(fd));
    show(close(fd));
    FILE *stream = fopen("data", "r");
    show((long)fread(data, 100, 30, stream));
    fclose(stream);
    int ends[2];
    show(socketpair(AF_UNIX, SOCK_STREAM, 0, ends));
    show(send(ends[0], data, 77, 0));
    show(recv(ends[1], data, 100, 0));
}

static void use_memory(void)
{
    char *block = malloc(123456);
    block = realloc(block, large);
    memcpy(block, data, large);
    memcpy(block, data, large / 1000);
    show(block[0]);
    free(block);
    show(munmap(mmap(NULL, 12288, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0), 12288));
}

static void *blocked(void *fd)
{
    return (void *)read(*(int *)fd, data, 1);
}

static void reap(pid_t child)
{
    int status = 0;
    waitpid(child, &status, 0);
    show(WEXITSTATUS(status));
}

static void use_processes(char *self)
{
    char *words[] = {self, "child", NULL};
    pid_t child = fork();
    if (child == 0)
        _exit(3);
    reap(child);
    // The C library does not see this one.
    if ((child = (pid_t)syscall(SYS_fork)) == 0)
        _exit(close(-4) + 5);
    reap(child);
    if ((child = vfork()) == 0)
        _exit(execv(self, words));
    reap(child);
    posix_spawn(&child, self, NULL, NULL, words, environ);
    reap(child);
    show(execv("missing", words));

    int ends[2];
    pthread_t thread;
    void *result = NULL;
    show(pipe(ends));
    pthread_create(&thread, NULL, blocked, ends);
    pthread_cancel(thread);
    pthread_join(thread, &result);
    show(result == PTHREAD_CANCELED);
}

int main(int argc, char **argv)
{
    if (argc > 1)
        return 7;
    show(0);
    use_files();
    use_memory();
    use_processes(argv[0]);
    return 0;
}
