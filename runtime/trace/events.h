// The library events: what the preloaded library records, and what each means to a reader.
#pragma once

// Trace files hold the numbers of these two lists, so both only grow at the end.
#define TRACE_GROUPS(X) \
    X(FUNCTIONS, "functions") \
    X(SYNC, "sync") \
    X(IO, "io") \
    X(MEMORY, "memory") \
    X(PROCESS, "process") \
    X(USER, "user")

// What an event does, and so what its `object`, `detail` and `result` are.
#define TRACE_ACTS(X) \
    X(FUNCTION, NONE, NONE, NONE) \
    X(LOCK, LOCK, OWNER, STATUS) \
    X(READ_LOCK, LOCK, NONE, STATUS) \
    X(WRITE_LOCK, LOCK, NONE, STATUS) \
    X(UNLOCK, LOCK, NONE, STATUS) \
    X(RW_UNLOCK, LOCK, NONE, STATUS) \
    X(CONDITION_WAIT, LOCK, MUTEX, STATUS) \
    X(SEMAPHORE_WAIT, LOCK, NONE, STATUS) \
    X(BARRIER_WAIT, LOCK, NONE, STATUS) \
    X(WAKE, LOCK, NONE, STATUS) \
    X(OPEN, NONE, NONE, NUMBER) \
    X(ACCEPT, FD, NONE, NUMBER) \
    X(PIPE, FD, PEER, STATUS) \
    X(DUPLICATE, FD, NONE, NUMBER) \
    X(CLOSE, FD, NONE, STATUS) \
    X(READ, FD, SIZE, NUMBER) \
    X(WRITE, FD, SIZE, NUMBER) \
    X(CONTROL, FD, NONE, STATUS) \
    X(POLL, NONE, NONE, NUMBER) \
    X(ALLOCATE, NONE, SIZE, ADDRESS) \
    X(RESIZE, ADDRESS, SIZE, ADDRESS) \
    X(FREE, ADDRESS, NONE, NONE) \
    X(RANGE, ADDRESS, SIZE, STATUS) \
    X(NEW_THREAD, ROUTINE, NONE, STATUS) \
    X(NEW_PROCESS, NONE, NONE, NUMBER) \
    X(WAIT, NONE, NONE, NUMBER) \
    X(EXIT, NONE, NONE, NUMBER) \
    X(NOTE, NONE, NONE, STATUS) \
    X(MARK, NONE, NONE, NONE) \
    X(INTERVAL, NONE, NONE, NONE) \
    X(COUNTER, NONE, VALUE, NONE) \
    X(FUTEX_WAIT, LOCK, NONE, STATUS)

// Variants, such as open64 and __read_chk, are recorded under the plain name.
#define TRACE_EVENTS(X) \
    X(pthread_mutex_lock, SYNC, LOCK) \
    X(pthread_mutex_trylock, SYNC, LOCK) \
    X(pthread_mutex_timedlock, SYNC, LOCK) \
    X(pthread_mutex_unlock, SYNC, UNLOCK) \
    X(pthread_rwlock_rdlock, SYNC, READ_LOCK) \
    X(pthread_rwlock_tryrdlock, SYNC, READ_LOCK) \
    X(pthread_rwlock_timedrdlock, SYNC, READ_LOCK) \
    X(pthread_rwlock_wrlock, SYNC, WRITE_LOCK) \
    X(pthread_rwlock_trywrlock, SYNC, WRITE_LOCK) \
    X(pthread_rwlock_timedwrlock, SYNC, WRITE_LOCK) \
    X(pthread_rwlock_unlock, SYNC, RW_UNLOCK) \
    X(pthread_cond_wait, SYNC, CONDITION_WAIT) \
    X(pthread_cond_timedwait, SYNC, CONDITION_WAIT) \
    X(pthread_cond_signal, SYNC, WAKE) \
    X(pthread_cond_broadcast, SYNC, WAKE) \
    X(pthread_barrier_wait, SYNC, BARRIER_WAIT) \
    X(sem_wait, SYNC, SEMAPHORE_WAIT) \
    X(sem_trywait, SYNC, SEMAPHORE_WAIT) \
    X(sem_timedwait, SYNC, SEMAPHORE_WAIT) \
    X(sem_post, SYNC, WAKE) \
    X(futex, SYNC, FUTEX_WAIT) \
    X(futex_sampled, SYNC, FUTEX_WAIT) \
    X(open, IO, OPEN) \
    X(openat, IO, OPEN) \
    X(creat, IO, OPEN) \
    X(close, IO, CLOSE) \
    X(dup, IO, DUPLICATE) \
    X(pipe, IO, PIPE) \
    X(read, IO, READ) \
    X(pread, IO, READ) \
    X(readv, IO, READ) \
    X(preadv, IO, READ) \
    X(write, IO, WRITE) \
    X(pwrite, IO, WRITE) \
    X(writev, IO, WRITE) \
    X(pwritev, IO, WRITE) \
    X(sendfile, IO, WRITE) \
    X(splice, IO, WRITE) \
    X(copy_file_range, IO, WRITE) \
    X(fsync, IO, CONTROL) \
    X(fdatasync, IO, CONTROL) \
    X(fopen, IO, OPEN) \
    X(fclose, IO, CLOSE) \
    X(fread, IO, READ) \
    X(fgets, IO, READ) \
    X(getline, IO, READ) \
    X(fwrite, IO, WRITE) \
    X(fputs, IO, WRITE) \
    X(fflush, IO, CONTROL) \
    X(socket, IO, OPEN) \
    X(socketpair, IO, PIPE) \
    X(connect, IO, CONTROL) \
    X(accept, IO, ACCEPT) \
    X(send, IO, WRITE) \
    X(sendto, IO, WRITE) \
    X(sendmsg, IO, WRITE) \
    X(recv, IO, READ) \
    X(recvfrom, IO, READ) \
    X(recvmsg, IO, READ) \
    X(poll, IO, POLL) \
    X(select, IO, POLL) \
    X(epoll_wait, IO, POLL) \
    X(mq_open, IO, OPEN) \
    X(mq_close, IO, CLOSE) \
    X(mq_send, IO, WRITE) \
    X(mq_receive, IO, READ) \
    X(msgsnd, IO, WRITE) \
    X(msgrcv, IO, READ) \
    X(malloc, MEMORY, ALLOCATE) \
    X(calloc, MEMORY, ALLOCATE) \
    X(aligned_alloc, MEMORY, ALLOCATE) \
    X(posix_memalign, MEMORY, ALLOCATE) \
    X(realloc, MEMORY, RESIZE) \
    X(free, MEMORY, FREE) \
    X(mmap, MEMORY, ALLOCATE) \
    X(mremap, MEMORY, RESIZE) \
    X(munmap, MEMORY, RANGE) \
    X(memcpy, MEMORY, RANGE) \
    X(memmove, MEMORY, RANGE) \
    X(memset, MEMORY, RANGE) \
    X(program_start, PROCESS, NOTE) \
    X(thread_start, PROCESS, NEW_THREAD) \
    X(thread_exit, PROCESS, NOTE) \
    X(pthread_create, PROCESS, NEW_THREAD) \
    X(pthread_join, PROCESS, WAIT) \
    X(fork, PROCESS, NEW_PROCESS) \
    X(posix_spawn, PROCESS, NEW_PROCESS) \
    X(exec, PROCESS, NOTE) \
    X(system, PROCESS, WAIT) \
    X(wait, PROCESS, WAIT) \
    X(sleep, PROCESS, WAIT) \
    X(exit, PROCESS, EXIT) \
    X(mark, USER, MARK) \
    X(begin, USER, INTERVAL) \
    X(end, USER, INTERVAL) \
    X(counter, USER, COUNTER)

typedef enum {
#define X(group, name) GROUP_##group,
    TRACE_GROUPS(X)
#undef X
    TRACE_GROUP_COUNT
} TraceGroup;

typedef enum {
#define X(act, object, detail, result) ACT_##act,
    TRACE_ACTS(X)
#undef X
    TRACE_ACT_COUNT
} TraceAct;

typedef enum {
#define X(name, group, act) CALL_##name,
    TRACE_EVENTS(X)
#undef X
    LIBRARY_CALL_COUNT
} LibraryCall;

// By the signals' numbers: ILL, TRAP, ABRT, BUS, FPE, SEGV and SYS.
static inline int is_crash(int signal)
{
    return (signal >= 4 && signal <= 8) || signal == 11 || signal == 31;
}
