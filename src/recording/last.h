// Which recording is meant when none is named.
#pragma once

// DEFAULT_RECORDING, unless a newer one was made from this folder under another name. The caller
// frees the path, which need not exist.
char *last_recording(void);
// Does nothing if the user has nowhere to keep state.
void remember_recording(const char *path);
