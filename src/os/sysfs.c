#include "os/sysfs.h"

#include "os/folder.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <unistd.h>

const char *sysfs_root(void)
{
    const char *root = secure_getenv("SYSFS_PATH");
    return root && *root ? root : "/sys";
}

static char *read_until(char end, const char *format, va_list args)
{
    char *path = xvformat(format, args);
    FILE *file = fopen(path, "re");
    free(path);
    if (!file)
        return NULL;
    char *text = NULL;
    ssize_t size = getdelim(&text, &(size_t){0}, end, file);
    char *result = ferror(file) ? NULL : xformat("%.*s", (int)MAX(size, 0), size > 0 ? text : "");
    free(text);
    fclose(file);
    return result;
}

char *sysfs_text(const char *format, ...)
{
    va_list args;
    va_start(args, format);
    char *text = read_until('\0', format, args);
    va_end(args);
    return text;
}

char *sysfs_line(const char *format, ...)
{
    va_list args;
    va_start(args, format);
    char *line = read_until('\n', format, args);
    va_end(args);
    if (line)
        line[strcspn(line, "\n")] = '\0';
    return line;
}

static ORDER(compare_names, char *, strverscmp(*a, *b));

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
