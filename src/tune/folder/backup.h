// The originals of applied files. They are kept in the tuned folder, since ldconfig would adopt
// one that lay beside a library.
#pragma once

#include "tune/folder/manifest.h"

#define BACKUPS_FOLDER "backups"

// Saves what is now at the file's path, which must be the original.
Error *backup_save(const char *folder, const TunedFile *file);
// If the backup is lost or damaged, this recovers the original from the installed copy.
Error *backup_load(const char *folder, const TunedFile *file, Buffer *original);
void backup_remove(const char *folder, const TunedFile *file);

// The contents of `path`, if they have that hash. `bytes` stays empty otherwise.
bool read_if_hash(const char *path, Hash hash, Buffer *bytes);
