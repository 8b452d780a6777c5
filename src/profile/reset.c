// Zeroes a live profile under programs that go on counting.
//
// An increment is a load and a store. One that straddles the zeroing puts the old count back, and
// on a busy server that happens to the hottest counters, the ones that matter. So each word is
// looked at again a moment later, and zeroed again if it holds as much as it did before.
#include "os/file.h"
#include "profile/file.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    CHECKS = 8,
    MICROSECONDS_BETWEEN_CHECKS = 4000,
};

typedef struct {
    uint64_t *word;
    uint64_t held;
} Zeroed;

// Words that hold nothing are not written, so that a large profile stays cheap to reset.
static void zero_words(uint64_t *words, size_t count)
{
    VEC(Zeroed) zeroed = {0};
    for (uint64_t *word = words; word < words + count; word++)
        if (__atomic_load_n(word, __ATOMIC_RELAXED))
            VEC_PUSH(&zeroed, {word, __atomic_exchange_n(word, 0, __ATOMIC_SEQ_CST)});
    for (int check = 0; zeroed.count && check < CHECKS; check++) {
        usleep(MICROSECONDS_BETWEEN_CHECKS);
        VEC_EACH (each, &zeroed)
            if (__atomic_load_n(each->word, __ATOMIC_RELAXED) >= each->held)
                __atomic_store_n(each->word, 0, __ATOMIC_SEQ_CST);
    }
    VEC_FREE(&zeroed);
}

static Error *zero_counts(const char *path, const ProfileHeader *header)
{
    int fd = open(path, O_RDWR | O_CLOEXEC);
    if (fd < 0)
        return error_from_errno("%s: cannot write", path);
    size_t size = counts_size(header);
    void *counts =
        mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, (off_t)counts_file_offset(header));
    Error *error = counts == MAP_FAILED ? error_from_errno("%s: cannot write", path) : NULL;
    close(fd);
    TRY(error);
    zero_words(counts, size / sizeof(uint64_t));
    munmap(counts, size);
    return NULL;
}

Error *profile_reset(const char *path)
{
    MappedFile mapped;
    TRY(file_map(path, &mapped));
    ProfileFile file = {0};
    Error *error = profile_file_parse(path, mapped.data, mapped.size, &file);
    file_unmap(&mapped);
    TRY(error);
    if (file.header.flags & PROFILE_MERGED)
        return error_new("%s: is a merged profile, which no program counts into; reset the one "
                         "that `hone instrument` wrote",
                         path);
    return zero_counts(path, &file.header);
}
