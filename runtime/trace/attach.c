// Finds the session, and a thread's slot in it.
#include "../system.h"
#include "recorder.h"
#include "waiting.h"

#include <asm/prctl.h>
#include <asm/stat.h>
#include <linux/futex.h>
#include <linux/mman.h>
#include <linux/prctl.h>

enum {
    SEEK_TO_END = 2
};

// Where glibc keeps a thread's id, and then musl.
static const uint16_t tid_offsets[] = {0x2d0, 0x30};

// The address need not be mapped. Asking to move no waiters makes the kernel only compare.
static bool word_holds(uint64_t address, uint32_t value)
{
    return SYSTEM_CALL(futex, address, FUTEX_CMP_REQUEUE_PRIVATE, 0, 0, address, value) >= 0;
}

static uint32_t find_tid_offset(uint32_t tid)
{
    uint64_t base = 0;
    SYSTEM_CALL(arch_prctl, ARCH_GET_FS, &base);
    for (size_t i = 0; base && i < sizeof tid_offsets / sizeof *tid_offsets; i++)
        if (word_holds(base + tid_offsets[i], tid))
            return tid_offsets[i];
    return 0;
}

static uint32_t own_pid_namespace(const Session *session)
{
    struct stat status;
    status.st_ino = session->pid_namespace;
    SYSTEM_CALL(newfstatat, AT_FDCWD, "/proc/self/ns/pid", &status, 0);
    return (uint32_t)status.st_ino;
}

static ThreadSlot *search_threads(Session *session, uint32_t tid, uint32_t pid_namespace)
{
    uint32_t limit = __atomic_load_n(&session->thread_limit, __ATOMIC_ACQUIRE);
    for (ThreadSlot *slot = session->threads; slot < session->threads + limit; slot++)
        if (slot->tid == tid && slot->pid_namespace == pid_namespace)
            return slot;
    return NULL;
}

// A library may be loaded and unloaded without end, so it takes over a mapping that is there.
static Session *share_mapping(Session *session, long size)
{
    const ThreadSlot *thread =
        search_threads(session, (uint32_t)SYSTEM_CALL(gettid), own_pid_namespace(session));
    uint64_t other = thread ? thread->mapped_at : 0;
    if (!other || other == (uint64_t)session || !word_holds(other, session->cookie))
        return session;
    SYSTEM_CALL(munmap, session, size);
    return (Session *)other;
}

static Session *map_session(void)
{
    long fd = SYSTEM_CALL(openat, AT_FDCWD, hone_config.path, O_RDWR | O_CLOEXEC);
    if (fd < 0)
        return NULL;
    long size = SYSTEM_CALL(lseek, fd, 0, SEEK_TO_END);
    long mapped = SYSTEM_CALL(mmap, 0, size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    // The lock lasts as long as the mapping, and tells the tool that its files are still in use.
    SYSTEM_CALL(flock, fd, LOCK_SH | LOCK_NB);
    SYSTEM_CALL(close, fd);
    if (mapped < 0)
        return NULL;
    SYSTEM_CALL(madvise, mapped, size, MADV_DONTDUMP);
    return share_mapping((Session *)mapped, size);
}

Session *attach_session(Link *link)
{
    Session *session = __atomic_load_n(&link->session, __ATOMIC_ACQUIRE);
    if (session || link->has_failed)
        return session;
    Session *mapped = map_session();
    link->has_failed = !mapped;
    // A raw fork leaves the parent's id in the child's thread control block.
    SYSTEM_CALL(madvise, &link->tid_offset, sizeof *link - LINK_TID_OFFSET, MADV_WIPEONFORK);
    // If two threads race, the loser's mapping stays: another file may have taken it over.
    if (mapped)
        __atomic_compare_exchange_n(&link->session, &session, mapped, false, __ATOMIC_ACQ_REL,
                                    __ATOMIC_ACQUIRE);
    return session ? session : mapped;
}

static void raise_thread_limit(Session *session, uint32_t limit)
{
    uint32_t old = __atomic_load_n(&session->thread_limit, __ATOMIC_RELAXED);
    while (old < limit && !__atomic_compare_exchange_n(&session->thread_limit, &old, limit, true,
                                                       __ATOMIC_RELEASE, __ATOMIC_RELAXED))
        continue;
}

static ThreadSlot *take_slot(Session *session)
{
    for (uint32_t i = 0; i < MAX_THREAD_SLOTS; i++) {
        ThreadSlot *slot = &session->threads[i];
        uint32_t expected = SLOT_FREE;
        if (slot->state == SLOT_FREE &&
            __atomic_compare_exchange_n(&slot->state, &expected, SLOT_CLAIMED, false,
                                        __ATOMIC_ACQUIRE, __ATOMIC_RELAXED)) {
            raise_thread_limit(session, i + 1);
            return slot;
        }
    }
    return NULL;
}

ThreadSlot *find_thread(Link *link, uint32_t tid)
{
    if (!link->pid_namespace)
        link->pid_namespace = own_pid_namespace(link->session);
    return search_threads(link->session, tid, link->pid_namespace);
}

static ThreadSlot *add_thread(Link *link, uint32_t tid)
{
    Session *session = link->session;
    ThreadSlot *slot = take_slot(session);
    for (Patience patience = patience_of(session); !slot && wait_for_room(session, &patience);)
        slot = take_slot(session);
    if (!slot)
        return NULL;
    slot->pid = (uint32_t)SYSTEM_CALL(getpid);
    slot->pid_namespace = link->pid_namespace;
    slot->cursor = CHUNK_BYTES;
    slot->start_time = read_clock(session);
    SYSTEM_CALL(prctl, PR_GET_NAME, slot->name);
    __atomic_store_n(&slot->tid, tid, __ATOMIC_RELEASE);
    __atomic_store_n(&slot->state, SLOT_LIVE, __ATOMIC_RELEASE);
    return slot;
}

ThreadSlot *claim_thread(Link *link, uint32_t tid)
{
    ThreadSlot *slot = find_thread(link, tid);
    if (slot)
        return slot;
    uint64_t mask = block_signals();
    slot = find_thread(link, tid);
    if (!slot)
        slot = add_thread(link, tid);
    restore_signals(mask);
    return slot;
}

ThreadSlot *find_own_thread(Link *link)
{
    uint32_t offset = link->tid_offset;
    uint32_t tid = offset ? read_thread_word(offset) : (uint32_t)SYSTEM_CALL(gettid);
    if (!offset)
        __atomic_store_n(&link->tid_offset, find_tid_offset(tid), __ATOMIC_RELEASE);
    ThreadSlot *slot = claim_thread(link, tid);
    if (slot) {
        slot->mapped_at = (uint64_t)link->session;
        link->cache[tid % THREAD_CACHE_SLOTS] = (uint32_t)((char *)slot - (char *)link->session);
    }
    return slot;
}
