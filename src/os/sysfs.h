// The kernel's small files in /sys and /proc.
#pragma once

#include "base/vec.h"

// "/sys", unless SYSFS_PATH names another folder, as it may for perf.
const char *sysfs_root(void);

// The bytes of the file at this path, or its first line; NULL with errno set. The caller frees it.
char *sysfs_text(const char *format, ...) PRINTF_LIKE(1, 2);
char *sysfs_line(const char *format, ...) PRINTF_LIKE(1, 2);
// The names in a folder, in order.
void sysfs_list(StringVec *names, const char *format, ...) PRINTF_LIKE(2, 3);

// A whole decimal or 0x number. `text` may be NULL.
bool parse_number(const char *text, uint64_t *number);
// Adds the members of a list such as "0-3,8", all of which must be below `limit`.
bool parse_ranges(const char *text, uint32_t limit, U32Vec *members);

enum {
    MAX_CPUS = 1 << 16
};

void list_online_cpus(U32Vec *cpus);
