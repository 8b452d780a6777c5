#include "trace/collect/process.h"

#include "os/folder.h"
#include "os/interrupt.h"
#include "trace/run.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    SIGNAL_PAUSE = SIGUSR1,
    SIGNAL_RESUME = SIGUSR2,
    SIGNAL_DONE = SIGURG,  // which does no harm to one who has stopped waiting
    ANSWER_SECONDS = 10,
};

typedef struct {
    bool survivors, lingers;
    char message[4096];  // of an error
} Answer;

// So that no pipe of the caller's stays open for as long as this process lives.
static void close_descriptors(const int *kept, size_t count)
{
    StringVec names = {0};
    folder_list("/proc/self/fd", &names);
    VEC_EACH (name, &names) {
        int fd = (int)strtol(*name, NULL, 10);
        bool is_kept = false;
        for (size_t i = 0; i < count; i++)
            is_kept |= fd == kept[i];
        if (!is_kept)
            close(fd);
    }
    string_vec_free(&names);
}

static int listen_for_signals(void)
{
    sigset_t signals;
    sigfillset(&signals);
    sigprocmask(SIG_BLOCK, &signals, NULL);
    return signalfd(-1, &signals, SFD_NONBLOCK);
}

// False if it is told to end.
static bool obey_signals(TraceCollector *collector, int signals)
{
    struct signalfd_siginfo info;
    while (read(signals, &info, sizeof info) == sizeof info) {
        if (info.ssi_signo == SIGTERM)
            return false;
        if (info.ssi_signo != SIGNAL_PAUSE && info.ssi_signo != SIGNAL_RESUME)
            continue;
        collector_set_paused(collector, info.ssi_signo == SIGNAL_PAUSE);
        if (info.ssi_pid)
            kill((pid_t)info.ssi_pid, SIGNAL_DONE);
    }
    return true;
}

// The end is not known if hone has died.
static CommandEnd collect(TraceCollector *collector, int channel, int signals)
{
    struct pollfd watched[] = {{channel, POLLIN, 0}, {signals, POLLIN, 0}};
    while (!watched[0].revents) {
        poll(watched, COUNT_OF(watched), collector_round(collector));
        if (watched[1].revents && !obey_signals(collector, signals))
            return UNKNOWN_END;
    }
    CommandEnd end;
    return recv(channel, &end, sizeof end, 0) == sizeof end ? end : UNKNOWN_END;
}

// What is still running may start programs, whose loader would complain if the preloaded library
// were gone. A process that is in the middle of an exec is not seen, so this looks twice.
static void linger(const SharedSession *shared, int signals)
{
    for (int unused = 0; unused < 2; unused = shared_is_in_use(shared) ? 0 : unused + 1) {
        struct signalfd_siginfo info;
        poll(&(struct pollfd){signals, POLLIN, 0}, 1, 1000);
        if (read(signals, &info, sizeof info) == sizeof info && info.ssi_signo == SIGTERM)
            return;
    }
}

static void clean_up(const Collection *collection, const char *folder)
{
    shared_remove(collection->shared);
    folder_remove(folder);
}

static _Noreturn void be_collector(const Collection *collection, const char *folder, int channel)
{
    int signals = listen_for_signals();
    interrupts_forget();
    setpgid(0, 0);
    prctl(PR_SET_NAME, "hone-collector");
    close_descriptors((int[]){signals, channel, collection->file->fd, collection->shared->fd}, 4);
    TraceCollector *collector = collector_create(collection);
    send(channel, "", 1, MSG_NOSIGNAL);

    Answer answer = {0};
    Error *error =
        collector_finish(collector, collect(collector, channel, signals), &answer.survivors);
    new_file_close(collection->file);
    strncpy(answer.message, error ? error->message : "", sizeof answer.message - 1);
    answer.lingers = answer.survivors || shared_is_in_use(collection->shared);
    if (!answer.lingers)
        clean_up(collection, folder);
    send(channel, &answer, sizeof answer, MSG_NOSIGNAL);
    if (answer.lingers) {
        if (chdir("/") == 0)
            linger(collection->shared, signals);
        clean_up(collection, folder);
    }
    _exit(0);
}

Error *collector_start(const Collection *collection, const char *folder, CollectorProcess *process)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0)
        return error_from_errno("cannot start the collector");
    *process = (CollectorProcess){fork(), ends[0], false};
    if (process->pid == 0) {
        close(ends[0]);
        be_collector(collection, folder, ends[1]);
    }
    Error *error = process->pid < 0 ? error_from_errno("cannot start the collector") : NULL;
    close(ends[1]);
    char ready = 0;
    if (!error && recv(ends[0], &ready, 1, 0) != 1)
        error = error_new("the collector ended as it started");
    if (error)
        close(ends[0]);
    return error;
}

Error *collector_stop(CollectorProcess *process, CommandEnd end, bool *survivors)
{
    Answer answer = {0};
    send(process->channel, &end, sizeof end, MSG_NOSIGNAL);
    bool has_answered = recv(process->channel, &answer, sizeof answer, 0) == sizeof answer;
    close(process->channel);
    if (!answer.lingers)
        waitpid(process->pid, NULL, 0);
    *survivors = answer.survivors;
    process->has_died = !has_answered;
    if (!has_answered)
        return error_new("the collector was killed, so the trace is cut short");
    return *answer.message ? error_new("%s", answer.message) : NULL;
}

pid_t collector_of(const char *path)
{
    struct flock lock = {.l_type = F_RDLCK};
    int fd = file_kind(path) == FILE_TRACE ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    bool is_locked = fd >= 0 && fcntl(fd, F_GETLK, &lock) == 0 && lock.l_type != F_UNLCK;
    if (fd >= 0)
        close(fd);
    return is_locked && lock.l_pid > 0 ? lock.l_pid : 0;
}

Error *trace_set_paused(const char *path, bool is_paused)
{
    pid_t collector = collector_of(path);
    if (!collector)
        return error_new("%s: is not being recorded; name the file that is with -o", path);
    sigset_t done;
    sigset_t old_mask;
    sigemptyset(&done);
    sigaddset(&done, SIGNAL_DONE);
    sigprocmask(SIG_BLOCK, &done, &old_mask);
    Error *error = NULL;
    if (kill(collector, is_paused ? SIGNAL_PAUSE : SIGNAL_RESUME) != 0)
        error = error_from_errno("%s: cannot reach the process that records it", path);
    else  // A collector of another user may not answer.
        sigtimedwait(&done, NULL, &(struct timespec){ANSWER_SECONDS, 0});
    sigprocmask(SIG_SETMASK, &old_mask, NULL);
    return error;
}
