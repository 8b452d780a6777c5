// Reads a profile of either kind.
#include "os/file.h"
#include "profile/file.h"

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
