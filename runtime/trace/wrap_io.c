// The group `io`. The C library's streams reach the kernel by inner calls, which no wrapper sees,
// so the stream functions that move blocks and lines are wrapped themselves.
#include "preload.h"

#include <stdio.h>
#include <string.h>

#define FD(word) ((uint64_t)(int)(word))

// Unlike fileno, this leaves errno alone.
static uint64_t fd_of(long stream)
{
    return FD(stream && ((FILE *)stream)->_fileno >= 0 ? ((FILE *)stream)->_fileno : -1);
}

static int64_t opened(long stream)
{
    return stream ? (int64_t)fd_of(stream) : -errno;
}

// The end of a stream is no failure. The C library moves no bytes without looking at the stream.
static int64_t moved(long bytes, long stream)
{
    return bytes > 0 ? bytes : stream && ferror_unlocked((FILE *)stream) ? -errno : 0;
}

static int64_t if_done(long result, long bytes)
{
    return (int)result < 0 ? -errno : bytes;
}

// The child of a vfork arranges its descriptors with these, and leaves its parent's as they are.
#define ARRANGE(symbol, call, fd, path) \
    WRAPPER(symbol) \
    { \
        if (!is_traced(CALL_##call)) \
            return REAL(symbol)(ARGUMENTS); \
        ThreadSlot *thread = true_thread(); \
        record_text(thread, RECORD_CALL, CALL_##call, (Arguments){FD(fd), 0, CALL_SITE, 0}, NULL, \
                    CALL_STACK); \
        long r = REAL(symbol)(ARGUMENTS); \
        int64_t result = int_or_errno(r); \
        record_text(thread, RECORD_RETURN, CALL_##call, (Arguments){0, 0, 0, result}, \
                    if_readable(path, result), CALL_STACK); \
        return r; \
    }
#define OPEN(symbol, call, path) ARRANGE(symbol, call, 0, path)
#define TRANSFER(symbol, call, fd, size) TIMED(symbol, call, FD(fd), size, or_errno(r))
#define ON_FD(symbol, call) TIMED(symbol, call, FD(a), 0, int_or_errno(r))
#define POLL(symbol, call) TIMED(symbol, call, 0, 0, int_or_errno(r))
#define BLOCKS(symbol, call, size, count, stream) \
    TIMED(symbol, call, fd_of(stream), (uint64_t)(size) * (count), moved(r * (size), stream))
#define LINE(symbol, size, stream) \
    TIMED(symbol, fgets, fd_of(stream), (unsigned)(size), \
          moved(r ? (long)strlen((char *)r) : 0, stream))
#define PAIR(symbol, call, ends) \
    WRAPPER(symbol) \
    { \
        long r = REAL(symbol)(ARGUMENTS); \
        const int *fds = (int)r == 0 ? (const int *)(ends) : (const int[]){-1, -1}; \
        if (is_traced(CALL_##call)) \
            record_call(RECORD_INSTANT, CALL_##call, \
                        (Arguments){FD(fds[0]), FD(fds[1]), CALL_SITE, int_or_errno(r)}, now(), \
                        CALL_STACK); \
        return r; \
    }

OPEN(open, open, a)
OPEN(open64, open, a)
OPEN(__open_2, open, a)
OPEN(__open64_2, open, a)
OPEN(openat, openat, b)
OPEN(openat64, openat, b)
OPEN(__openat_2, openat, b)
OPEN(__openat64_2, openat, b)
OPEN(creat, creat, a)
OPEN(creat64, creat, a)
ARRANGE(close, close, a, 0)
ARRANGE(dup, dup, a, 0)
ARRANGE(dup2, dup, a, 0)
ARRANGE(dup3, dup, a, 0)
PAIR(pipe, pipe, a)
PAIR(pipe2, pipe, a)
ON_FD(fsync, fsync)
ON_FD(fdatasync, fdatasync)

TRANSFER(read, read, a, c)
TRANSFER(__read_chk, read, a, c)
TRANSFER(pread, pread, a, c)
TRANSFER(pread64, pread, a, c)
TRANSFER(__pread_chk, pread, a, c)
TRANSFER(__pread64_chk, pread, a, c)
TRANSFER(readv, readv, a, 0)
TRANSFER(preadv, preadv, a, 0)
TRANSFER(preadv64, preadv, a, 0)
TRANSFER(preadv2, preadv, a, 0)
TRANSFER(preadv64v2, preadv, a, 0)
TRANSFER(write, write, a, c)
TRANSFER(pwrite, pwrite, a, c)
TRANSFER(pwrite64, pwrite, a, c)
TRANSFER(writev, writev, a, 0)
TRANSFER(pwritev, pwritev, a, 0)
TRANSFER(pwritev64, pwritev, a, 0)
TRANSFER(pwritev2, pwritev, a, 0)
TRANSFER(pwritev64v2, pwritev, a, 0)
TRANSFER(sendfile, sendfile, a, d)
TRANSFER(sendfile64, sendfile, a, d)
TRANSFER(splice, splice, c, e)
TRANSFER(copy_file_range, copy_file_range, c, e)

TIMED_WITH_PATH(fopen, fopen, a, opened(r))
TIMED_WITH_PATH(fopen64, fopen, a, opened(r))
TIMED(fclose, fclose, fd_of(a), 0, int_or_errno(r))
TIMED(fflush, fflush, fd_of(a), 0, int_or_errno(r))
TIMED(fflush_unlocked, fflush, fd_of(a), 0, int_or_errno(r))
BLOCKS(fread, fread, b, c, d)
BLOCKS(fread_unlocked, fread, b, c, d)
BLOCKS(__fread_chk, fread, c, d, e)
BLOCKS(__fread_unlocked_chk, fread, c, d, e)
BLOCKS(fwrite, fwrite, b, c, d)
BLOCKS(fwrite_unlocked, fwrite, b, c, d)
LINE(fgets, b, c)
LINE(fgets_unlocked, b, c)
LINE(__fgets_chk, c, d)
TIMED(getline, getline, fd_of(c), 0, moved(r, c))
TIMED(getdelim, getline, fd_of(d), 0, moved(r, d))
TIMED(__getdelim, getline, fd_of(d), 0, moved(r, d))
TIMED(fputs, fputs, fd_of(b), 0, if_done(r, (long)strlen((char *)a)))
TIMED(fputs_unlocked, fputs, fd_of(b), 0, if_done(r, (long)strlen((char *)a)))

TIMED(socket, socket, 0, 0, int_or_errno(r))
PAIR(socketpair, socketpair, d)
ON_FD(connect, connect)
ON_FD(accept, accept)
ON_FD(accept4, accept)
TRANSFER(send, send, a, c)
TRANSFER(sendto, sendto, a, c)
TRANSFER(sendmsg, sendmsg, a, 0)
TRANSFER(recv, recv, a, c)
TRANSFER(__recv_chk, recv, a, c)
TRANSFER(recvfrom, recvfrom, a, c)
TRANSFER(__recvfrom_chk, recvfrom, a, c)
TRANSFER(recvmsg, recvmsg, a, 0)

POLL(poll, poll)
POLL(__poll_chk, poll)
POLL(ppoll, poll)
POLL(select, select)
POLL(pselect, select)
POLL(epoll_wait, epoll_wait)
POLL(epoll_pwait, epoll_wait)

OPEN(mq_open, mq_open, a)
ON_FD(mq_close, mq_close)
TIMED(mq_send, mq_send, FD(a), c, if_done(r, c))
TIMED(mq_timedsend, mq_send, FD(a), c, if_done(r, c))
TRANSFER(mq_receive, mq_receive, a, c)
TRANSFER(mq_timedreceive, mq_receive, a, c)
// A System V queue has no descriptor, and its number must not be taken for one.
TIMED(msgsnd, msgsnd, FD(-1), c, if_done(r, c))
TRANSFER(msgrcv, msgrcv, -1, c)
