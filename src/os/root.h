// Working inside another root, such as that of a container's image. Every path and symbolic link
// then resolves there. It is no sandbox: the network, the processes and the user are the same.
#pragma once

#include "base/error.h"

// Where the folder is seen from within the root, for as long as hone works there.
#define FOLDER_INSIDE "/dev/hone.out"

// The folders that root_enter mounts over, and creates if they are missing; then NULL.
extern const char *const root_mount_points[];

// Moves this process, which must have one thread, into `root` for good. It takes one folder along,
// after creating it if `makes_folder`, and replaces `folder` by its path inside.
Error *root_enter(const char *root, const char **folder, bool makes_folder);
