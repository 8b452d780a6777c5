// Runs inside an instrumented program: maps the profile, and samples the targets of indirect calls.
// Any of it may be entered by several threads at once, or again from a signal handler, so it takes
// no lock.
//
// System calls are made only at the start. Under a seccomp filter they are only those that the
// loader has just made: openat, read, mmap and close.
#include "abi.h"
#include "confined.h"
#include "profile_path.h"

#include <linux/errno.h>
#include <linux/fcntl.h>
#include <linux/mman.h>

enum {
    EAGER_SAMPLES = 32,  // a site's first calls are all noted
    SAMPLE_PERIOD = 61,  // later ones, one in about twice this many
};

typedef struct {
    uint16_t started;
    bool is_confined;
    uint64_t home_shard;
    PathWork work;
    _Alignas(COUNT_PAGE) char trial[COUNT_PAGE];
} State;

_Static_assert(__builtin_offsetof(State, home_shard) == HOME_SHARD_OFFSET, "see abi.h");
_Static_assert(sizeof(State) <= COUNTS_OFFSET, "the state must end before the counts");

typedef struct {
    const char *text;
    uint64_t size;
} Text;

extern const RuntimeConfig hone_config __attribute__((visibility("hidden")));

void start(void);
void forked(int child);
void note_target(uint64_t site, uint64_t target);

static char *area(void)
{
    return (char *)((uintptr_t)&hone_config + (uintptr_t)hone_config.area);
}

static char *counts_start(void)
{
    return (char *)counts_address(&hone_config.header, (uintptr_t)area());
}

static Text text_of(const char *text)
{
    Text result = {text, 0};
    while (text[result.size])
        result.size++;
    return result;
}

static void warn(const char *path, const char *problem)
{
    Text line[] = {text_of("hone: "), text_of(path), text_of(problem),
                   text_of("; this run's counts will be lost\n")};
    SYSTEM_CALL(writev, 2, line, sizeof line / sizeof *line);
}

static bool has_our_header(long fd)
{
    char found[sizeof hone_config.header];
    if (SYSTEM_CALL(read, fd, found, sizeof found) != sizeof found)
        return false;
    for (unsigned i = 0; i < sizeof found; i++)
        // NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult): the kernel wrote it
        if (found[i] != ((const char *)&hone_config.header)[i])
            return false;
    return true;
}

static bool map_at(char *address, uint64_t size, int kind, long fd, uint64_t offset)
{
    long protection = PROT_READ | PROT_WRITE;
    if (SYSTEM_CALL(mmap, address, size, protection, kind | MAP_FIXED, fd, offset) >= 0)
        return true;
    // A fixed mapping that fails may leave a hole.
    SYSTEM_CALL(mmap, address, size, protection, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0);
    return false;
}

// Returns what went wrong, or 0.
static const char *map_counts(State *state, long fd)
{
    static const char foreign[] = ": is not the profile that this file was instrumented with";
    static const char unmappable[] = ": cannot map the profile";
    uint64_t offset = counts_file_offset(&hone_config.header);
    uint64_t size = counts_size(&hone_config.header);
    if (!has_our_header(fd))
        return foreign;
    // The kernel cannot write to a page past the end of its file.
    if (!map_at(state->trial, COUNT_PAGE, MAP_PRIVATE, fd, offset + size - COUNT_PAGE))
        return unmappable;
    bool is_whole = SYSTEM_CALL(read, fd, state->trial, 1) == 1;
    map_at(state->trial, COUNT_PAGE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (!is_whole)
        return foreign;
    // A copied profile may have holes, and filling one on a full disk would be a SIGBUS.
    long reserved = state->is_confined ? 0 : SYSTEM_CALL(fallocate, fd, 0, offset, size);
    if (reserved == -ENOSPC || reserved == -EDQUOT)
        return ": its disk is full";
    if (!map_at(counts_start(), size, MAP_SHARED, fd, offset))
        return unmappable;
    if (!state->is_confined)
        SYSTEM_CALL(madvise, counts_start(), size, MADV_RANDOM);
    return 0;
}

// Any thread that comes meanwhile counts into the bss, in vain.
void start(void)
{
    State *state = (State *)area();
    state->home_shard = (uintptr_t)counts_start();
    if (__atomic_exchange_n(&state->started, 1, __ATOMIC_ACQ_REL))
        return;
    state->is_confined = may_be_confined();
    const char *path = choose_profile_path(hone_config.path, &state->work);
    long fd = SYSTEM_CALL(openat, AT_FDCWD, path, O_RDWR | O_CLOEXEC | O_NOCTTY);
    const char *problem = fd == -ENOENT ? ": the profile is missing" : ": cannot write the profile";
    if (fd >= 0) {
        problem = map_counts(state, fd);
        SYSTEM_CALL(close, fd);
    }
    if (problem && !state->is_confined)
        warn(path, problem);
}

// The child keeps the parent's home shard, and the parent moves on.
void forked(int child)
{
    State *state = (State *)area();
    if (child > 0)
        state->home_shard =
            (uintptr_t)counts_start() + (state->home_shard + COUNT_PAGE) % SHARD_SPAN;
}

// A target with no slot wears down the weakest, so a common one gets in however late it comes.
static void add_weight(TargetSlot *slots, uint32_t target, uint32_t weight)
{
    TargetSlot *weakest = &slots[1];
    for (TargetSlot *slot = slots + 1; target && slot < slots + TARGET_SLOTS; slot++) {
        if (slot->target == target) {
            slot->weight += weight;
            return;
        }
        weakest = slot->weight < weakest->weight ? slot : weakest;
    }
    if (target && weakest->weight <= weight) {
        slots[0].weight += weakest->weight;
        *weakest = (TargetSlot){target, weight};
        return;
    }
    slots[0].weight += weight;
    if (target) {
        slots[0].weight += weight / 4;
        weakest->weight -= weight / 4;
    }
}

void note_target(uint64_t site, uint64_t target)
{
    const ProfileHeader *header = &hone_config.header;
    char *counts = counts_start();
    TargetSlot *slots = (TargetSlot *)(counts + site_offset(header, site));
    uint64_t total = 0;
    for (int i = 0; i < TARGET_SLOTS; i++)
        total += slots[i].weight;
    for (int i = 0; total > INT32_MAX && i < TARGET_SLOTS; i++)
        slots[i].weight /= 2;
    // The gaps vary, so that they cannot fall in step with a loop.
    uint32_t mixed = (uint32_t)(total * 0x9e3779b97f4a7c15U >> 32);
    uint64_t gap = total < EAGER_SAMPLES ? 0 : SAMPLE_PERIOD + mixed % (2 * SAMPLE_PERIOD);
    target -= (uintptr_t)&hone_config + (uintptr_t)hone_config.image;
    add_weight(slots, target < hone_config.image_size ? (uint32_t)target : 0, (uint32_t)gap + 1);

    char *countdown = counts + counter_offset(header->shards, header->counter_count + site);
    for (uint64_t shard = 0; shard < header->shards; shard++, countdown += COUNT_PAGE)
        if (*(volatile int64_t *)countdown < 0)
            *(volatile uint64_t *)countdown = gap;
}
