#include "profile/file.h"

enum {
    MAX_COUNTERS = 1 << 28,
    MAX_SHARDS = 64,
};

Error *profile_damaged(const char *path)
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
