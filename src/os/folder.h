// Small jobs on folders and paths.
#pragma once

#include "base/error.h"
#include "base/vec.h"

// The names in a folder, without "." and "..". Adds none if it cannot be read.
void folder_list(const char *path, StringVec *names);
// Creates the folder and any missing parents.
Error *folder_make(const char *path);
// Removes a folder and all in it, following no link. Safe in a signal handler.
void folder_remove(const char *path);

// Splits a list such as PATH. An empty entry stands for the current folder.
void split_search_path(const char *list, StringVec *folders);
// The file that exec would run for `name`, or NULL. The caller frees it.
char *find_program(const char *name);

enum {
    STATUS_CANNOT_RUN = 126,
    STATUS_NOT_FOUND = 127,
};
// What a shell gives for a command that did not start. Exec's error cannot tell: it is EACCES for a
// missing command if a folder of PATH is closed, and ENOENT for a script's missing interpreter.
int unrun_command_status(const char *name);
