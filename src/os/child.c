#include "os/child.h"

#include "os/discard.h"
#include "os/family.h"
#include "os/folder.h"
#include "os/interrupt.h"
#include "os/mirror.h"
#include "os/namespace.h"

#include <errno.h>
#include <fcntl.h>
#include <grp.h>
#include <poll.h>
#include <sched.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    TICK_MS = 10,
    IDLE_MS = 100,
    LIBC_BYTES = 2 << 20,  // the most that execvp itself can bring into memory
    GRACE_MS = 2000,       // for an interrupted command to clean up
};

static Error *explain_exec(const char *name, int cause, int *status)
{
    *status = unrun_command_status(name);
    if (*status == STATUS_NOT_FOUND && !strchr(name, '/'))
        return error_new("%s: command not found; check its name and PATH", name);
    char *program = find_program(name);
    bool needs_other = program && (cause == ENOENT || cause == EACCES);
    free(program);
    return needs_other ? error_new("%s: cannot run; check its interpreter or loader", name)
                       : error_new("%s: cannot run: %s", name, strerror(cause));
}

static Error *become(User user)
{
    if (user.is_set && (setgroups(0, NULL) != 0 || setgid(user.gid) != 0 || setuid(user.uid) != 0))
        return error_from_errno("cannot change to the user %u:%u", user.uid, user.gid);
    return NULL;
}

static uint64_t peak_bytes(const struct rusage *usage)
{
    return (uint64_t)usage->ru_maxrss << 10;
}

// The kernel counts what a process held before exec towards its peak. `own_peak` gets that much.
static Error *exec_noting_peak(const Command *command, uint64_t *own_peak, int *status)
{
    if (!command->mirror && command->files.count)
        TRY(namespace_enter(&command->files));
    TRY(become(command->user));
    StringVec words = {0};
    strings_append(&words, command->argv, SIZE_MAX);
    VEC_PUSH(&words, NULL);
    char *mirrored =
        command->mirror ? mirror_enter(command->mirror, &command->files, words.items) : NULL;
    struct rusage usage = {0};
    getrusage(RUSAGE_SELF, &usage);
    *own_peak = peak_bytes(&usage);
    execvp(mirrored ? mirrored : command->argv[0], words.items);
    Error *error = explain_exec(command->argv[0], errno, status);
    free(mirrored);
    string_vec_free(&words);
    return error;
}

Error *command_exec(const Command *command, int *status)
{
    return exec_noting_peak(command, &(uint64_t){0}, status);
}

static Error *redirect(int from, int to)
{
    if (from < 0)
        from = open("/dev/null", O_RDWR | O_CLOEXEC);
    return dup2(from, to) < 0 ? error_from_errno("cannot redirect the command") : NULL;
}

static Error *pin_to_last_core(void)
{
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) != 0)
        return error_from_errno("cannot choose a core");
    for (int core = 0; CPU_COUNT(&allowed) > 1; core++)
        CPU_CLR(core, &allowed);
    if (sched_setaffinity(0, sizeof allowed, &allowed) != 0)
        return error_from_errno("cannot choose a core");
    return NULL;
}

static Error *set_up(const Command *command, const Launch *launch)
{
    TRY(redirect(launch->input, STDIN_FILENO));
    TRY(redirect(launch->output, STDOUT_FILENO));
    TRY(redirect(launch->errors, STDERR_FILENO));
    // The files that take its output are ours, and it may open them again as /dev/stdout.
    for (int fd = STDOUT_FILENO; command->user.is_set && fd <= STDERR_FILENO; fd++)
        if ((fd == STDOUT_FILENO ? launch->output : launch->errors) >= 0 &&
            fchown(fd, command->user.uid, command->user.gid) != 0)
            return error_from_errno("cannot change to the user %u", command->user.uid);
    if (launch->one_core)
        TRY(pin_to_last_core());
    return launch->discards_writes ? discard_writes() : NULL;
}

// The parent sends a byte to say "go", and sends none if it has been killed. Exec closes our end,
// which says "done".
static _Noreturn void be_child(const Command *command, const Launch *launch, const int channel[2],
                               uint64_t *own_peak)
{
    interrupts_forget();
    close(channel[0]);
    int status = 1;
    if (recv(channel[1], &(char){0}, 1, 0) == 1) {
        Error *error = set_up(command, launch);
        error = error ? error : exec_noting_peak(command, own_peak, &status);
        send(channel[1], error->message, strlen(error->message), MSG_NOSIGNAL);
    }
    _exit(status);
}

static Error *await_exec(Child *child, int channel)
{
    const Onlooker *onlooker = &child->launch.onlooker;
    if (onlooker->created)
        onlooker->created(onlooker->context, child->pid);
    send(channel, "", 1, MSG_NOSIGNAL);
    char message[8192];
    ssize_t length = recv(channel, message, sizeof message, MSG_WAITALL);
    if (length <= 0)
        return NULL;
    int status = 0;
    waitpid(child->pid, &status, 0);
    child->failure = WEXITSTATUS(status);
    return error_new("%.*s", (int)length, message);
}

static Error *fork_command(const Command *command, Child *child, uint64_t *own_peak)
{
    int channel[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, channel) != 0)
        return error_from_errno("%s: cannot run", command->argv[0]);
    interrupts_hold();
    child->pid = fork();
    if (child->pid == 0)
        be_child(command, &child->launch, channel, own_peak);
    Error *error = child->pid < 0 ? error_from_errno("%s: cannot run", command->argv[0]) : NULL;
    close(channel[1]);
    if (!error)
        error = await_exec(child, channel[0]);
    close(channel[0]);
    if (error)
        interrupts_release();
    return error;
}

Error *child_start(const Command *command, const Launch *launch, Child *child)
{
    *child = (Child){.started = monotonic_seconds(), .launch = *launch, .failure = 1};
    uint64_t *shared =
        mmap(NULL, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (shared == MAP_FAILED)
        return error_from_errno("%s: cannot run", command->argv[0]);
    Error *error = fork_command(command, child, shared);
    child->own_memory = *shared;
    munmap(shared, sizeof *shared);
    return error;
}

// `pidfd` is -1 on kernels before 5.3, where short naps have to do.
static bool ends_within(pid_t pid, int pidfd, int milliseconds)
{
    for (int left = milliseconds; left > 0 && (left == milliseconds || pidfd < 0); left--) {
        poll(&(struct pollfd){.fd = pidfd, .events = POLLIN}, 1, pidfd < 0 ? 1 : left);
        siginfo_t info = {0};
        if (waitid(P_PID, (id_t)pid, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid)
            return true;
    }
    return false;
}

static void end_family(pid_t pid, int pidfd, int number)
{
    Family family = {0};
    family_list(pid, &family);
    family_signal(&family, number);
    if (!ends_within(pid, pidfd, GRACE_MS))
        family_signal(&family, SIGKILL);
    VEC_FREE(&family);
}

// False if the time ran out. It is counted in slices, so that Ctrl-Z uses none of it.
static bool watch_until_end(const Child *child, int pidfd)
{
    const Launch *launch = &child->launch;
    int longest = launch->onlooker.tick ? TICK_MS : IDLE_MS;
    int slice = launch->onlooker.tick ? 1 : longest;
    for (int64_t waited = 0; !launch->time_limit || (double)waited < launch->time_limit * 1e3;) {
        bool ended = ends_within(child->pid, pidfd, slice);
        if (launch->onlooker.tick)
            launch->onlooker.tick(launch->onlooker.context);
        if (interrupt_pending())
            end_family(child->pid, pidfd, interrupt_pending());
        if (ended || interrupt_pending())
            return true;
        waited += slice;
        slice = MIN(slice + 1, longest);
    }
    end_family(child->pid, pidfd, SIGKILL);
    return false;
}

ChildEnd child_wait(const Child *child)
{
    int pidfd = (int)syscall(SYS_pidfd_open, child->pid, 0);
    ChildEnd outcome = {.timed_out = !watch_until_end(child, pidfd)};
    struct rusage usage = {0};
    wait4(child->pid, &outcome.status, 0, &usage);
    outcome.wall = monotonic_seconds() - child->started;
    outcome.cpu = seconds_of(usage.ru_utime) + seconds_of(usage.ru_stime);
    outcome.system = seconds_of(usage.ru_stime);
    outcome.has_written = usage.ru_oublock > 0;
    outcome.faults = (uint64_t)usage.ru_minflt;
    outcome.peak_bound = peak_bytes(&usage);
    outcome.peak = outcome.peak_bound > child->own_memory + LIBC_BYTES ? outcome.peak_bound : 0;
    if (pidfd >= 0)
        close(pidfd);
    interrupts_release();
    return outcome;
}

// The last line that speaks of an error, else the last line: compilers end with a drawing.
char *telling_line(int fd)
{
    char tail[8192];
    off_t start = MAX(lseek(fd, 0, SEEK_END) - (off_t)sizeof tail + 1, 0);
    ssize_t size = pread(fd, tail, sizeof tail - 1, start);
    tail[MAX(size, 0)] = '\0';
    const char *best = NULL;
    char *rest = NULL;
    for (char *line = strtok_r(tail, "\r\n", &rest); line; line = strtok_r(NULL, "\r\n", &rest))
        if (!best || strcasestr(line, "error") || !strcasestr(best, "error"))
            best = line;
    return best ? xformat(" (%.200s)", best) : xstrdup("");
}

char *outcome_text(const ChildEnd *outcome, int errors)
{
    char *said = telling_line(errors);
    char *text = NULL;
    if (outcome->timed_out)
        text = xformat("was still running after %.0f s%s", outcome->wall, said);
    else if (WIFSIGNALED(outcome->status))
        text = xformat("was killed by signal %d, %s%s", WTERMSIG(outcome->status),
                       strsignal(WTERMSIG(outcome->status)), said);
    else
        text = xformat("exited with status %d%s", WEXITSTATUS(outcome->status), said);
    free(said);
    return text;
}
