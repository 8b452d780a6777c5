// Spends its time under each shape of stack that its arguments name.
#include "spin.h"

#include <dlfcn.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#define SHAPE(name, ...) \
    static FUNCTION void name(void) \
    { \
        __VA_ARGS__; \
        NOT_A_TAIL_CALL; \
    }

SHAPE(plain, spin(60))
SHAPE(three, spin(300))
SHAPE(one, spin(100))
SHAPE(forever, for (;;) spin(1000))
SHAPE(ready, fclose(fopen("ready", "w")))

static FUNCTION void handler(int number)
{
    spin(number == SIGUSR1 ? 60 : 0);
    NOT_A_TAIL_CALL;
}

static void raise_with(int flags)
{
    static char other_stack[1 << 16];
    sigaltstack(&(stack_t){.ss_sp = other_stack, .ss_size = sizeof other_stack}, NULL);
    sigaction(SIGUSR1, &(struct sigaction){.sa_handler = handler, .sa_flags = flags}, NULL);
    raise(SIGUSR1);
}

SHAPE(signalled, raise_with(0))
SHAPE(other_stack, spin(20); raise_with(SA_ONSTACK); spin(60))

static FUNCTION void clocks(void)
{
    struct timespec now;
    FOR_MILLISECONDS(60)
    for (int i = 0; i < 5000; i++)
        clock_gettime(CLOCK_MONOTONIC, &now);
}

// Its frame address is an expression.
static FUNCTION void realigned_by(int size)
{
    _Alignas(256) volatile char aligned[256];
    volatile char variable[size];
    aligned[0] = variable[0] = 60;
    spin(aligned[0]);
    aligned[1] = variable[0];
}

SHAPE(realigned, realigned_by(100))

static FUNCTION void recurse(int depth)
{
    volatile char frame[2000];
    frame[0] = 0;
    if (depth)
        recurse(depth - 1);
    else
        spin(200);
    frame[1] = frame[0];
}

SHAPE(deep, recurse(100))

// Its frames hold only a return address, so a copy of the stack ends exactly at one.
void thin_recurse(long depth, void (*innermost)(void));
__asm__(".text; .type thin_recurse, @function; thin_recurse: .cfi_startproc\n"
        "dec %rdi; jz 1f; call thin_recurse; ret\n"
        "1: call *%rsi; ret\n"
        ".cfi_endproc; .size thin_recurse, . - thin_recurse");

SHAPE(thin, thin_recurse(201, plain))

// No copy of the stack reaches past its frame.
static FUNCTION void huge_frame(void)
{
    volatile char frame[200000];
    frame[0] = 0;
    spin(150);
    frame[1] = frame[0];
}

SHAPE(left, huge_frame())
SHAPE(right, huge_frame())

static FUNCTION void *worker(void *nothing)
{
    pthread_setname_np(pthread_self(), "busy worker");
    spin(60);
    NOT_A_TAIL_CALL;
    return nothing;
}

SHAPE(thread, pthread_t id; pthread_create(&id, NULL, worker, NULL); pthread_join(id, NULL))
SHAPE(
    forked, if (fork() == 0) {
        spin(60);
        _exit(0);
    } wait(NULL))

static void call_plugin(const char *path)
{
    void *library = dlopen(path, RTLD_NOW);
    ((void (*)(void))dlsym(library, "enter"))();
    dlclose(library);
}

SHAPE(plugins, call_plugin("./first.so"); call_plugin("./second.so"))

static FUNCTION void generated(void)
{
    // push %rbp; mov %rsp,%rbp; 1: dec %rdi; jnz 1b; pop %rbp; ret
    static const char code[] = "\x55\x48\x89\xe5\x48\xff\xcf\x75\xfb\x5d\xc3";
    void *page = mmap(NULL, 4096, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    memcpy(page, code, sizeof code);
    mprotect(page, 4096, PROT_READ | PROT_EXEC);
    FOR_MILLISECONDS(60)
    ((void (*)(long))page)(500000);
    char path[64];
    snprintf(path, sizeof path, "/tmp/perf-%d.map", getpid());
    FILE *map = fopen(path, "w");
    fprintf(map, "%p 10 replaced\n\nnot a symbol\n%lx b made at run time\r\n", page, (long)page);
    fclose(map);
    puts(path);
}

static FUNCTION void faults(void)
{
    enum {
        PAGES = 2000
    };
    volatile char *pages =
        mmap(NULL, PAGES * 4096, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    madvise((void *)pages, PAGES * 4096, MADV_NOHUGEPAGE);
    for (int i = 0; i < PAGES; i++)
        pages[i * 4096] = 1;
}

int main(int argc, char **argv)
{
#define ENTRY(name) \
    { \
#name, name \
    }
    static const struct {
        const char *name;
        void (*run)(void);
    } shapes[] = {
        ENTRY(plain),     ENTRY(three),       ENTRY(one),    ENTRY(forever),   ENTRY(ready),
        ENTRY(signalled), ENTRY(other_stack), ENTRY(clocks), ENTRY(realigned), ENTRY(deep),
        ENTRY(left),      ENTRY(right),       ENTRY(thread), ENTRY(forked),    ENTRY(plugins),
        ENTRY(generated), ENTRY(faults),      ENTRY(thin),
    };
    for (int i = 1; i < argc; i++)
        for (size_t j = 0; j < sizeof shapes / sizeof *shapes; j++)
            if (strcmp(argv[i], shapes[j].name) == 0)
                shapes[j].run();
    return 0;
}
