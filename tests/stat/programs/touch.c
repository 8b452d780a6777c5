// touch PAGES [wait]: a thread and a child each fault on PAGES pages and call getppid PAGES times.
// With `wait`, the thread starts first, says "ready", and begins once standard input ends.
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

static long pages;

static void *work(void *waits)
{
    if (waits) {
        puts("ready");
        fflush(stdout);
        while (getchar() != EOF) {
        }
    }
    char *memory =
        mmap(0, pages * 4096, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    madvise(memory, pages * 4096, MADV_NOHUGEPAGE);
    for (long i = 0; i < pages; i++)
        memory[i * 4096] = (char)getppid();
    return NULL;
}

int main(int argc, char **argv)
{
    pages = atol(argv[1]);
    pthread_t thread;
    pthread_create(&thread, NULL, work, argc > 2 ? argv : NULL);
    pthread_join(thread, NULL);
    if (fork() == 0)
        _exit(work(NULL) != NULL);
    wait(NULL);
}
