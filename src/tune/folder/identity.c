#include "tune/folder/identity.h"

#include "os/clock.h"
#include "os/file.h"

#include <sys/stat.h>

static Error *read_stamp(const char *path, Stamp *stamp)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return error_from_errno("%s", path);
    *stamp = (Stamp){(uint64_t)status.st_size, status.st_ino, nanoseconds_of(status.st_mtim),
                     nanoseconds_of(status.st_ctim)};
    return NULL;
}

Error *identity_read(const char *path, Identity *identity)
{
    TRY(read_stamp(path, &identity->stamp));
    MappedFile file;
    TRY(file_map(path, &file));
    identity->hash = hash_bytes(file.data, file.size);
    file_unmap(&file);
    return NULL;
}

bool identity_matches(const Identity *identity, const char *path)
{
    Identity now = *identity;
    Error *error = read_stamp(path, &now.stamp);
    if (!error && memcmp(&now.stamp, &identity->stamp, sizeof now.stamp) != 0)
        error = identity_read(path, &now);
    bool matches = !error && hash_equal(now.hash, identity->hash);
    error_destroy(error);
    return matches;
}
