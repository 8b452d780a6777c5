// The group `process`, and what every trace needs to know of a thread: its name, its end, its
// processor time and its stack for signals.
#include "../system.h"
#include "preload.h"

#include <linux/prctl.h>
#include <pthread.h>
#include <signal.h>
#include <sys/auxv.h>
#include <sys/wait.h>
#include <time.h>

#define SPAWNING "GLIBC_2.15"

// Behind pthread_atfork, which would require it.
__attribute__((weak)) int __register_atfork(void (*prepare)(void), void (*parent)(void),
                                            void (*child)(void), void *module);

typedef struct {
    void *(*routine)(void *);  // NULL if the box is free
    void *argument;
} Launch;

// Not on the heap, where freeing one would make the allocator set up an arena for the thread.
static Launch launches[1024];
static pthread_key_t end_key;
static bool has_end_key;

static bool is_recording(void)
{
    return preload_link.session && !(session_detour(preload_link.session) & DETOUR_OVER);
}

// A vfork cannot be wrapped, since it returns twice on one stack. So it is recorded when its child
// is first seen, while the parent is still stopped.
ThreadSlot *true_thread(void)
{
    ThreadSlot *own = own_thread(&preload_link);
    uint32_t tid = (uint32_t)SYSTEM_CALL(gettid);
    if (!own || own->tid == tid)
        return own;
    if (!find_thread(&preload_link, tid))
        record_now(CALL_fork, (Arguments){.result = tid}, NULL);
    return claim_thread(&preload_link, tid);
}

static void note_end(LibraryCall call, int status)
{
    ThreadSlot *thread = is_recording() ? true_thread() : NULL;
    if (!thread)
        return;
    if (is_traced(call))
        record_text(thread, RECORD_INSTANT, call, (Arguments){0, 0, 0, status & 0xff}, NULL, 1);
    SYSTEM_CALL(prctl, PR_GET_NAME, thread->name);
    thread->cpu_ns = read_system_clock(CLOCK_THREAD_CPUTIME_ID);
    __atomic_store_n(&thread->end_time, now(), __ATOMIC_RELEASE);
}

static void end_thread(void *unused)
{
    (void)unused;
    note_end(CALL_thread_exit, 0);
}

static void end_process(int status, void *unused)
{
    (void)unused;
    note_end(CALL_exit, status);
}

static void note_child(void)
{
    if (is_recording())
        own_thread(&preload_link);
}

void start_process_events(void)
{
    ThreadSlot *thread = is_recording() ? own_thread(&preload_link) : NULL;
    if (thread)
        SYSTEM_CALL(prctl, PR_GET_NAME, thread->name);
    has_end_key = pthread_key_create(&end_key, end_thread) == 0;
    on_exit(end_process, NULL);
    __register_atfork(NULL, NULL, note_child, NULL);
    record_now(CALL_program_start, (Arguments){0}, (const char *)getauxval(AT_EXECFN));
}

static void *start_thread(void *box)
{
    Launch launch = *(Launch *)box;
    __atomic_store_n(&((Launch *)box)->routine, NULL, __ATOMIC_RELEASE);
    note_child();
    if (has_end_key)
        pthread_setspecific(end_key, &end_key);
    record_now(CALL_thread_start, (Arguments){place_of((uint64_t)launch.routine), 0, 0, 0}, NULL);
    return launch.routine(launch.argument);
}

// NULL if that many threads are starting at once.
static Launch *take_launch(long routine, long argument)
{
    for (Launch *box = launches; box < launches + sizeof launches / sizeof *box; box++) {
        void *(*none)(void *) = NULL;
        if (__atomic_compare_exchange_n(&box->routine, &none, (void *(*)(void *))routine, false,
                                        __ATOMIC_ACQUIRE, __ATOMIC_RELAXED)) {
            box->argument = (void *)argument;
            return box;
        }
    }
    return NULL;
}

WRAPPER(pthread_create)
{
    bool traced = is_traced(CALL_pthread_create);
    Launch *box = is_recording() && c ? take_launch(c, d) : NULL;
    if (traced)
        record_call(RECORD_CALL, CALL_pthread_create, (Arguments){place_of(c), 0, CALL_SITE, 0},
                    now(), CALL_STACK);
    long r = REAL(pthread_create)(a, b, box ? (long)start_thread : c, box ? (long)box : d, e, f);
    if (box && (int)r != 0)
        __atomic_store_n(&box->routine, NULL, __ATOMIC_RELEASE);
    if (traced)
        record_call(RECORD_RETURN, CALL_pthread_create, (Arguments){0, 0, 0, error_code(r)}, now(),
                    CALL_STACK);
    return r;
}

// A pthread_t is the address of the thread's control block.
WRAPPER(pthread_setname_np)
{
    uint32_t offset = is_recording() && own_thread(&preload_link) ? preload_link.tid_offset : 0;
    uint32_t tid = offset ? *(const uint32_t *)(a + offset) : 0;
    long r = REAL(pthread_setname_np)(ARGUMENTS);
    ThreadSlot *thread = tid && (int)r == 0 ? find_thread(&preload_link, tid) : NULL;
    const char *name = (const char *)b;
    for (size_t i = 0; thread && i < sizeof thread->name; i++, name += *name != 0)
        thread->name[i] = *name;
    return r;
}

WRAPPER(sigaltstack)
{
    long r = REAL(sigaltstack)(ARGUMENTS);
    stack_t stack = {0};
    if (a && (int)r == 0 && is_recording() && SYSTEM_CALL(sigaltstack, NULL, &stack) == 0)
        record_call(RECORD_SIGNAL_STACK, 0, (Arguments){(uint64_t)stack.ss_sp, stack.ss_size, 0, 0},
                    now(), CALL_STACK);
    return r;
}

#define EXIT(symbol) \
    WRAPPER(symbol) \
    { \
        note_end(CALL_exit, (int)a); \
        return REAL(symbol)(ARGUMENTS); \
    }

#define EXEC(symbol, path) \
    WRAPPER(symbol) \
    { \
        if (!is_traced(CALL_exec)) \
            return REAL(symbol)(ARGUMENTS); \
        record_text(true_thread(), RECORD_CALL, CALL_exec, (Arguments){0, 0, CALL_SITE, 0}, \
                    (const char *)(path), CALL_STACK); \
        long r = REAL(symbol)(ARGUMENTS); \
        record_text(true_thread(), RECORD_RETURN, CALL_exec, \
                    (Arguments){0, 0, 0, int_or_errno(r)}, NULL, CALL_STACK); \
        return r; \
    }

#define SPAWN(symbol) \
    VERSIONED_WRAPPER(symbol, SPAWNING) \
    TIMED_BODY(symbol, posix_spawn, 0, 0, (int)r || !a ? error_code(r) : *(pid_t *)a, \
               if_readable(b, result))

#define WAIT(symbol, call, outcome) TIMED(symbol, call, 0, 0, outcome)

// Children often end by SIGPIPE, or are told to stop.
static void note_death(long pid, const int *status)
{
    Session *session = preload_link.session;
    int number = session && (int)pid > 0 && status && WIFSIGNALED(*status) ? WTERMSIG(*status) : 0;
    uint32_t none = 0;
    if (number && (number == SIGKILL || is_crash(number)) &&
        __atomic_compare_exchange_n(&session->victim_signal, &none, number, false, __ATOMIC_RELAXED,
                                    __ATOMIC_RELAXED))
        session->victim = (uint32_t)pid;
}

#define REAP(symbol, status) \
    TIMED(symbol, wait, 0, 0, (note_death(r, (int *)status), int_or_errno(r)))

EXIT(_exit)
EXIT(_Exit)
EXEC(execve, a)
EXEC(execv, a)
EXEC(execvp, a)
EXEC(execvpe, a)
EXEC(fexecve, 0)
SPAWN(posix_spawn)
SPAWN(posix_spawnp)
TIMED(fork, fork, 0, 0, int_or_errno(r))
TIMED_WITH_PATH(system, system, a, int_or_errno(r))
WAIT(pthread_join, pthread_join, error_code(r))
REAP(wait, a)
REAP(wait3, a)
REAP(wait4, b)
REAP(waitpid, b)
WAIT(waitid, wait, int_or_errno(r))
WAIT(sleep, sleep, (unsigned)r)
WAIT(usleep, sleep, int_or_errno(r))
WAIT(nanosleep, sleep, int_or_errno(r))
WAIT(clock_nanosleep, sleep, error_code(r))
