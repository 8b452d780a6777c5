// Standing in by bind mounts in a private mount namespace. Programs find their helpers, libraries
// and data by their own path, and here that path does not change.
#pragma once

#include "base/error.h"
#include "base/progress.h"
#include "os/stand_in.h"

// Moves this process, which must have one thread, into such a namespace. There is no way back,
// even after an error.
Error *make_mounts_private(void);
// The same, and mounts the copies there.
Error *namespace_enter(const StandIns *files);
// Whether that would work, tried in a child.
bool namespace_allowed(const StandIns *files);
// True if that is `wanted`, or if namespaces are forbidden, which it then says.
bool must_use_mirror(const StandIns *files, bool wanted, const Progress *progress);
