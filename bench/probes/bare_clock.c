// Runs a command under the kernel's sampling clock at 1 kHz, with no buffer and no reader. What
// that costs is the least that any sampler on this clock can.
#include <linux/perf_event.h>
#include <stdio.h>
#include <sys/syscall.h>
#include <unistd.h>

int main(int argc, char **argv)
{
    if (argc < 2) {
        fputs("usage: bare_clock COMMAND...\n", stderr);
        return 2;
    }
    struct perf_event_attr attr = {
        .size = sizeof attr,
        .type = PERF_TYPE_SOFTWARE,
        .config = PERF_COUNT_SW_CPU_CLOCK,
        .sample_period = 1000000,
        .inherit = 1,
        .exclude_kernel = 1,
    };
    // The event lasts as long as its descriptor, which the command inherits.
    if (syscall(SYS_perf_event_open, &attr, 0, -1, -1, 0) < 0) {
        perror("perf_event_open");
        return 1;
    }
    execvp(argv[1], argv + 1);
    perror(argv[1]);
    return 127;
}
