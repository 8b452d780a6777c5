#include "os/sysfs.h"

#include "os/folder.h"
#include "text/text_file.h"

#include <ctype.h>
#include <errno.h>
#include <unistd.h>

enum {
    MAX_FILE_SIZE = 1 << 20
};

const char *sysfs_root(void)
{
    const char *root = secure_getenv("SYSFS_PATH");
    return root && *root ? root : "/sys";
}

char *sysfs_line(const char *format, ...)
{
    va_list args;
    va_start(args, format);
    char *path = xvformat(format, args);
    va_end(args);
    TextFile file;
    Error *error = text_file_read(path, MAX_FILE_SIZE, "is not text", &file);
    const char *line = error ? NULL : text_file_line(&file);
    char *copy = error ? NULL : xstrdup(line ? line : "");
    error_destroy(error);
    text_file_deinit(&file);
    free(path);
    return copy;
}

static int compare_names(const void *a, const void *b)
{
    return strverscmp(*(char *const *)a, *(char *const *)b);
}

void sysfs_list(StringVec *names, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    char *path = xvformat(format, args);
    va_end(args);
    folder_list(path, names);
    VEC_SORT(names, compare_names);
    free(path);
}

bool parse_number(const char *text, uint64_t *number)
{
    if (!text || !isdigit((uint8_t)*text))
        return false;
    char *end = NULL;
    errno = 0;
    *number = strtoull(text, &end, strncasecmp(text, "0x", 2) == 0 ? 16 : 10);
    return !*end && !errno;
}

bool parse_ranges(const char *text, uint32_t limit, U32Vec *members)
{
    while (isdigit((uint8_t)*text)) {
        char *end = NULL;
        uint64_t first = strtoull(text, &end, 10);
        uint64_t last = first;
        if (*end == '-' && isdigit((uint8_t)end[1]))
            last = strtoull(end + 1, &end, 10);
        if (last < first || last >= limit)
            return false;
        for (uint64_t member = first; member <= last; member++)
            VEC_PUSH(members, (uint32_t)member);
        if (*end != ',')
            return !*end;
        text = end + 1;
    }
    return false;
}

void list_online_cpus(U32Vec *cpus)
{
    char *text = sysfs_line("%s/devices/system/cpu/online", sysfs_root());
    if (!text || !parse_ranges(text, MAX_CPUS, cpus)) {
        cpus->count = 0;
        for (long cpu = 0, count = sysconf(_SC_NPROCESSORS_ONLN); cpu < count; cpu++)
            VEC_PUSH(cpus, (uint32_t)cpu);
    }
    free(text);
}
