// Letting a tuned folder's copies stand in for one systemd service.
//
// A drop-in has systemd mount links from /run over the originals, and pass over any that is
// missing. The links exist only from the check of the originals, as the service starts, until its
// main process has its mounts. So no later command of the service can meet a copy that has gone
// stale.
#pragma once

#include "tune/apply/apply.h"

#define LINKS_FOLDER "/run/hone"

typedef struct {
    const char *unit;  // its full name
    const char *root;  // in front of /etc and /run; "" for this system
} Service;

// Adds ".service" if that is left out. The caller frees `unit`, even after an error.
Error *service_name(const char *given, char **unit);

// Writes or removes the drop-in. Release `files` even after an error.
Error *apply_to_service(const Service *service, const ApplyOptions *options, AppliedFiles *files);

// What the drop-in runs, as root.
Error *make_service_links(const Service *service, const char *folder, const Progress *progress);
// `main` is the service's process, or 0.
void remove_service_links(const Service *service, uint32_t main);

// Refuses a file that another user could change, also through a folder above it.
Error *check_trusted(const char *path);
// Refuses a copy that another user could change, or that the service's user might be unable to run.
Error *check_fit_for_service(const char *folder, const StandIn *file);
