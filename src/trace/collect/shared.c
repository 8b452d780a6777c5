#include "trace/collect/shared.h"

#include "os/folder.h"
#include "os/scratch.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

// With all its space, since a page that the file system could not supply would kill the program.
static int create_file(const char *path, size_t size)
{
    int fd = open(path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    int cause = fd < 0                  ? errno
                : fchmod(fd, 0600) != 0 ? errno
                                        : posix_fallocate(fd, 0, (off_t)size);
    if (cause && fd >= 0)
        close(fd);
    errno = cause;
    return cause ? -1 : fd;
}

// A file on a disk would do, but the kernel would keep writing it back.
static void create_in_memory(const char *path, SharedSession *shared)
{
    char *folder = xstrdup("/dev/shm/" SCRATCH_PREFIX "XXXXXX");
    if (!mkdtemp(folder)) {
        free(folder);
        return;
    }
    char *file = xformat("%s/session", folder);
    shared->folder = folder;
    shared->fd = chmod(folder, 0711) == 0 ? create_file(file, shared->size) : -1;
    if (shared->fd >= 0 && symlink(file, path) != 0) {
        close(shared->fd);
        shared->fd = -1;
    }
    if (shared->fd < 0)
        folder_remove(folder);
    free(file);
}

static void mark_free(Session *session, uint32_t index)
{
    __atomic_fetch_or(&session->free_chunks[index / 64], (uint64_t)1 << index % 64,
                      __ATOMIC_RELEASE);
}

static void fill(SharedSession *shared, const TraceSettings *settings, const TraceClock *clock)
{
    Session *session = shared->session;
    struct stat status = {0};
    stat("/proc/self/ns/pid", &status);
    session->pid_namespace = (uint32_t)status.st_ino;
    session->cookie = (uint32_t)clock->start_ticks | 1U << 31;
    session->detour = clock->is_system ? DETOUR_SYSTEM_CLOCK : 0;
    session->never_waits = settings->never_waits;
    memcpy(session->is_enabled, settings->is_enabled, sizeof session->is_enabled);
    session->chunk_limit = (uint32_t)(shared->size / CHUNK_BYTES);
    for (uint32_t i = shared->first_chunk / CHUNK_BYTES; i < session->chunk_limit; i++)
        mark_free(session, i);
    session_set_paused(session, settings->starts_paused, clock->start_ticks);
}

Error *shared_create(const char *path, const TraceSettings *settings, size_t function_count,
                     const TraceClock *clock, uid_t owner, SharedSession *shared)
{
    *shared = (SharedSession){.fd = -1};
    shared->first_chunk =
        (uint32_t)align_up(SESSION_MUTES + function_count * sizeof(uint16_t) + 1, CHUNK_BYTES);
    shared->size = shared->first_chunk + align_up(settings->buffer_bytes, CHUNK_BYTES);
    create_in_memory(path, shared);
    if (shared->fd < 0)
        shared->fd = create_file(path, shared->size);
    if (shared->fd < 0)
        return error_from_errno(
            "cannot make the trace buffers in /dev/shm or TMPDIR; try a smaller "
            "--buffer");
    if (owner != (uid_t)-1 && fchown(shared->fd, owner, (gid_t)-1) != 0)
        return error_from_errno("--user: cannot hand over the trace buffers");
    void *mapped = mmap(NULL, shared->size, PROT_READ | PROT_WRITE, MAP_SHARED, shared->fd, 0);
    if (mapped == MAP_FAILED)
        return error_from_errno("cannot map the trace buffers; try a smaller --buffer");
    shared->session = mapped;
    fill(shared, settings, clock);
    return NULL;
}

bool shared_is_in_use(const SharedSession *shared)
{
    bool is_in_use = flock(shared->fd, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
    flock(shared->fd, LOCK_UN);
    return is_in_use;
}

void shared_free_chunk(const SharedSession *shared, uint32_t chunk)
{
    memset(session_at(shared->session, chunk), 0, CHUNK_BYTES);
    shared->session->next_chunk[chunk / CHUNK_BYTES] = 0;
    mark_free(shared->session, chunk / CHUNK_BYTES);
}

void shared_remove(const SharedSession *shared)
{
    if (shared->folder)
        folder_remove(shared->folder);
}

void shared_close(SharedSession *shared)
{
    if (shared->session)
        munmap(shared->session, shared->size);
    if (shared->size && shared->fd >= 0)
        close(shared->fd);
    free(shared->folder);
    *shared = (SharedSession){0};
}
