// Preloaded, this plays the kernel's part of perf_event_open. Each call is logged to `opened`.
// A line of `counters` is a type and a config, then "errno N", or "end" if it cannot be read, or
// the value, the time enabled and the time running. An event with no line does not exist. With the
// file `paranoid`, kernel mode is refused.
#include <dlfcn.h>
#include <errno.h>
#include <linux/perf_event.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

static long answer(const struct perf_event_attr *attr)
{
    FILE *list = fopen("counters", "r");
    long result = -ENOENT;
    for (char line[200]; list && fgets(line, sizeof line, list);) {
        unsigned long type, config, value[3];
        int at = 0;
        if (sscanf(line, "%lu %lx %n", &type, &config, &at) != 2 || type != attr->type ||
            config != attr->config)
            continue;
        if (sscanf(line + at, "errno %lu", value) == 1) {
            result = -(long)value[0];
        } else if (strncmp(line + at, "end", 3) == 0) {
            result = memfd_create("counter", MFD_CLOEXEC);
        } else if (sscanf(line + at, "%lu %lu %lu", value, value + 1, value + 2) == 3) {
            result = memfd_create("counter", MFD_CLOEXEC);
            if (pwrite((int)result, value, sizeof value, 0) < 0)
                result = -errno;
        }
    }
    if (list)
        fclose(list);
    return result;
}

static long open_event(const struct perf_event_attr *attr, int cpu, int group)
{
    static unsigned long configs[1024];
    long result = !attr->exclude_kernel && access("paranoid", F_OK) == 0 ? -EACCES : answer(attr);
    if (result < 0) {
        errno = (int)-result;
        return -1;
    }
    configs[result % 1024] = attr->config;
    FILE *log = fopen("opened", "a");
    fprintf(log, "%u %llx %llx cpu=%d %s%s", attr->type, attr->config, attr->config1, cpu,
            attr->exclude_user ? "" : "u", attr->exclude_kernel ? "" : "k");
    if (group >= 0)
        fprintf(log, " under %lx", configs[group % 1024]);
    fputc('\n', log);
    fclose(log);
    return result;
}

long syscall(long number, ...)
{
    va_list args;
    va_start(args, number);
    long a[6];
    for (int i = 0; i < 6; i++)
        a[i] = va_arg(args, long);
    va_end(args);
    if (number == SYS_perf_event_open)
        return open_event((const struct perf_event_attr *)a[0], (int)a[2], (int)a[3]);
    long (*real)(long, ...) = dlsym(RTLD_NEXT, "syscall");
    return real(number, a[0], a[1], a[2], a[3], a[4], a[5]);
}
