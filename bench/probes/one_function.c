// Prints four times in milliseconds: to open a file and find its functions, to analyse a first
// function, and the median and the worst to analyse one of a thousand others.
#include <hone/hone.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum {
    SAMPLES = 1000
};

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec * 1e3 + (double)time.tv_nsec / 1e6;
}

static void check(HoneError *error)
{
    if (error) {
        fprintf(stderr, "%s\n", hone_error_message(error));
        exit(1);
    }
}

static double analyse(const HoneFunction *function)
{
    double start = now();
    HoneCfg *cfg = NULL;
    check(hone_cfg_create(function, &cfg));
    hone_cfg_free(cfg);
    return now() - start;
}

static int compare(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

int main(int argc, char **argv)
{
    if (argc != 3)
        return fputs("usage: one_function FILE ADDRESS\n", stderr), 2;
    double start = now();
    HoneModule *module = NULL;
    const HoneFunction *function = NULL;
    check(hone_module_open(argv[1], NULL, &module));
    check(hone_function_at(module, hone_file_address(strtoull(argv[2], NULL, 16)), &function));
    double opening = now() - start;
    double first = analyse(function);
    static double times[SAMPLES];
    size_t count = hone_module_function_count(module);
    for (size_t i = 0; i < SAMPLES; i++)
        times[i] = analyse(hone_module_function(module, i * count / SAMPLES));
    qsort(times, SAMPLES, sizeof *times, compare);
    printf("%f %f %f %f\n", opening, first, times[SAMPLES / 2], times[SAMPLES - 1]);
    hone_module_close(module);
}
