// A process that is no longer as it started. It makes the file `ready`, and then spins.
#include "spin.h"

#include <pthread.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

extern char _init[], etext[];

static FUNCTION void *serve(void *unused)
{
    CHECK(fclose(fopen("ready", "w")) == 0);
    spin(20000);
    return unused;
}

static void move_text(int fd)
{
    char *text = (char *)((unsigned long)_init & -4096UL);
    size_t size = (size_t)(etext - text + 4095) & -4096UL;
    CHECK(fd < 0 || ftruncate(fd, (off_t)size) == 0);
    char *copy = mmap(NULL, size, PROT_READ | PROT_WRITE,
                      fd < 0 ? MAP_PRIVATE | MAP_ANONYMOUS : MAP_SHARED, fd, 0);
    memcpy(copy, text, size);
    CHECK(mprotect(copy, size, PROT_READ | PROT_EXEC) == 0);
    CHECK(mremap(copy, size, size, MREMAP_MAYMOVE | MREMAP_FIXED, text) == text);
}

// Like a Java VM, it names its code only as it exits.
static void run_generated_code(void)
{
    static const unsigned char count_down[] = {0x48, 0xff, 0xcf, 0x75, 0xfb, 0xc3};
    void *code =
        mmap(NULL, 4096, PROT_READ | PROT_WRITE | PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    memcpy(code, count_down, sizeof count_down);
    FOR_MILLISECONDS(1200)
    ((void (*)(long))code)(1000000);
    char path[64];
    sprintf(path, "/tmp/perf-%d.map", getpid());
    FILE *map = fopen(path, "w");
    fprintf(map, "%lx %zx generated\n", (unsigned long)code, sizeof count_down);
    CHECK(fclose(map) == 0);
}

int main(int count, char **words)
{
    CHECK(count == 2);
    if (strcmp(words[1], "generated") == 0) {
        run_generated_code();
    } else if (strcmp(words[1], "leaderless") == 0) {
        pthread_t thread;
        pthread_create(&thread, NULL, serve, NULL);
        pthread_exit(NULL);
    } else {
        move_text(strcmp(words[1], "memfd") == 0 ? memfd_create("text", 0) : -1);
        serve(NULL);
    }
}
