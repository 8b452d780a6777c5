#include "tune/folder/backup.h"

#include "os/file.h"
#include "os/new_file.h"
#include "rewrite/restore.h"

#include <unistd.h>

static char *backup_path(const char *folder, const TunedFile *file)
{
    return xformat("%s/" BACKUPS_FOLDER "/%s.original", folder, file->name);
}

static bool keep_if_hash(Hash hash, Buffer *bytes)
{
    if (!hash_equal(hash_bytes(bytes->items, bytes->count), hash))
        bytes->count = 0;
    return bytes->count > 0;
}

bool read_if_hash(const char *path, Hash hash, Buffer *bytes)
{
    MappedFile file;
    error_destroy(file_map(path, &file));
    buffer_bytes(bytes, file.data, file.size);
    file_unmap(&file);
    return keep_if_hash(hash, bytes);
}

static Error *write_durably(const char *path, const Buffer *bytes, NewFile *file)
{
    TRY(new_file_open(path, FILE_ANY, 0600, file));
    TRY(new_file_write(file, bytes->items, bytes->count));
    if (fsync(file->fd) != 0)
        return error_from_errno("%s: cannot write", path);
    return new_file_commit(file);
}

Error *backup_save(const char *folder, const TunedFile *file)
{
    char *path = backup_path(folder, file);
    Buffer bytes = {0};
    NewFile backup = {.fd = -1};
    Error *error = read_if_hash(file->original, file->original_id.hash, &bytes)
                       ? write_durably(path, &bytes, &backup)
                       : error_new("%s: changed while it was read; try again", file->original);
    new_file_close(&backup);
    VEC_FREE(&bytes);
    free(path);
    return error;
}

Error *backup_load(const char *folder, const TunedFile *file, Buffer *original)
{
    char *path = backup_path(folder, file);
    Error *error = NULL;
    if (!read_if_hash(path, file->original_id.hash, original)) {
        error_destroy(read_original(file->original, original, &(mode_t){0}));
        if (!keep_if_hash(file->original_id.hash, original))
            error = error_new("%s: is missing or damaged; reinstall %s", path, file->original);
    }
    free(path);
    return error;
}

void backup_remove(const char *folder, const TunedFile *file)
{
    char *path = backup_path(folder, file);
    unlink(path);
    free(path);
}
