// A profile file whose header has been checked.
#pragma once

#include "base/cursor.h"
#include "profile/profile.h"
#include "runtime/abi.h"

typedef struct {
    ProfileHeader header;
    Cursor plan;            // of a merged profile, its whole body
    const uint8_t *counts;  // NULL for a merged profile
} ProfileFile;

Error *profile_file_parse(const char *path, const uint8_t *data, size_t size, ProfileFile *file);
__attribute__((returns_nonnull)) Error *profile_damaged(const char *path);
// As profile_read, from bytes. `data` is aligned to 8 bytes.
Error *profile_parse(const char *path, const uint8_t *data, size_t size, Profile *profile);

// These fill in the path and the functions, and return false if the file is damaged.
bool solve_live_profile(const ProfileFile *file, Profile *profile);
bool decode_merged_profile(const ProfileFile *file, Profile *profile);
