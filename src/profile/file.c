#include "profile/file.h"

#include "os/file.h"

#include <sys/stat.h>

enum {
    MAX_COUNTERS = 1 << 28,
    MAX_SHARDS = 64,
};

static Error *profile_damaged(const char *path)
{
    return error_new("%s: the profile is truncated or damaged; instrument and train again", path);
}

Error *profile_file_parse(const char *path, const uint8_t *data, size_t size, ProfileFile *file)
{
    ProfileHeader *header = &file->header;
    if (size < sizeof header->magic || memcmp(data, PROFILE_MAGIC, sizeof header->magic) != 0)
        return error_new("%s: is not a profile; `hone instrument` writes one, as a .nprof file",
                         path);
    if (size < sizeof *header)
        return profile_damaged(path);
    memcpy(header, data, sizeof *header);
    if (header->version > PROFILE_VERSION)
        return error_new("%s: is a profile of version %u, and this hone reads up to %d; upgrade it",
                         path, header->version, PROFILE_VERSION);
    if (header->counter_count > MAX_COUNTERS || header->site_count > MAX_COUNTERS)
        return error_new("%s: has more than the limit of %d counters", path, MAX_COUNTERS);
    if (header->version == 0 || header->plan_size > size - sizeof *header)
        return profile_damaged(path);
    file->plan = cursor_over(data + sizeof *header, header->plan_size, 0);
    file->counts = NULL;
    if (header->flags & PROFILE_MERGED)
        return NULL;
    if (header->shards - 1 >= MAX_SHARDS ||
        !range_fits(counts_file_offset(header), counts_size(header), size))
        return profile_damaged(path);
    file->counts = data + counts_file_offset(header);
    return NULL;
}

Error *profile_parse(const char *path, const uint8_t *data, size_t size, Profile *profile)
{
    *profile = (Profile){0};
    ProfileFile file = {0};
    TRY(profile_file_parse(path, data, size, &file));
    if (memcmp(hash_bytes(file.plan.data, file.plan.size).bytes, file.header.plan_hash,
               sizeof file.header.plan_hash) != 0)
        return profile_damaged(path);
    memcpy(profile->binary_hash.bytes, file.header.binary_hash, sizeof(Hash));
    profile->exact = file.header.flags & PROFILE_EXACT;
    profile->sampled = file.header.flags & PROFILE_SAMPLED;
    bool intact =
        file.counts ? solve_live_profile(&file, profile) : decode_merged_profile(&file, profile);
    return intact ? NULL : profile_damaged(path);
}

Error *profile_read(const char *path, Profile *profile)
{
    *profile = (Profile){0};
    MappedFile mapped;
    TRY(file_map(path, &mapped));
    Error *error = profile_parse(path, mapped.data, mapped.size, profile);
    file_unmap(&mapped);
    return error;
}

ProfileKind profile_kind(const char *path)
{
    // Opening a pipe, even for a moment, could end its writer.
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return PROFILE_KIND_OTHER;
    MappedFile mapped;
    error_destroy(file_map(path, &mapped));
    ProfileHeader header = {0};
    if (mapped.size)
        memcpy(&header, mapped.data, MIN(mapped.size, sizeof header));
    file_unmap(&mapped);
    if (memcmp(header.magic, PROFILE_MAGIC, sizeof header.magic) != 0)
        return PROFILE_KIND_OTHER;
    return header.flags & PROFILE_MERGED ? PROFILE_KIND_MERGED : PROFILE_KIND_LIVE;
}
