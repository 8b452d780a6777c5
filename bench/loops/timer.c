// Finds the hot loop of each kernel that is linked in, and times one iteration of it.
//
//     timer trace               name, elements per iteration, the addresses of one iteration
//     timer quiet               two limits of crowding that only an undisturbed core stays under
//     timer time LIMITS NAME... name, cycles per element in each round that was undisturbed
//
// Nothing here asks hone or needs hardware counters. The loop is found by single-stepping, and the
// clock is calibrated against a chain of dependent additions, which take one cycle each.
#define _GNU_SOURCE
#include "kernel.h"

#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <ucontext.h>
#include <unistd.h>
#include <x86intrin.h>

enum {
    ARRAY_BYTES = 8192,  // three of them fit in the first-level cache
    MAX_STEPS = 1500,
    TRAP_FLAG = 0x100,
    SIZES = 7,
    REPEATS = 3,
    ROUNDS = 2,
    MOST_TRIES = 10,
    SURVEY = 12000,
    CHAIN = 4096,
};

extern const Kernel *const __start_kernels[], *const __stop_kernels[];
extern const char __executable_start[];
u64 keep;

// All start at the same offset in a page, so that no load seems to depend on a recent store to
// another array.
static _Alignas(4096) u8 arrays[3][ARRAY_BYTES + 4096];

static u64 steps[MAX_STEPS], counted_address;
static volatile long step_count, visits;

static void fill_arrays(const Kernel *kernel)
{
    u64 state = 1;
    for (int k = 0; k < 3; k++) {
        Element element = kernel->elements[k];
        for (size_t at = 0; at < sizeof arrays[k]; at += element.size) {
            state = state * 6364136223846793005U + 1442695040888963407U;
            u64 bits = state ^ state >> 32;
            f64 wide = 1 + (f64)(state >> 11) / 0x1p53;
            f32 narrow = (f32)wide;
            const void *real = element.size == 8 ? (void *)&wide : (void *)&narrow;
            memcpy(&arrays[k][at], element.is_real ? real : &bits, element.size);
        }
    }
}

static long most_elements(const Kernel *kernel)
{
    int widest = 1;
    for (int k = 0; k < 3; k++)
        widest = kernel->elements[k].size > widest ? kernel->elements[k].size : widest;
    return ARRAY_BYTES / widest / (kernel->stride == 3 ? 4 : kernel->stride);
}

static void on_step(int signal, siginfo_t *info, void *context)
{
    greg_t *registers = ((ucontext_t *)context)->uc_mcontext.gregs;
    if (counted_address)
        visits += (u64)registers[REG_RIP] == counted_address;
    else if (step_count < MAX_STEPS)
        steps[step_count++] = registers[REG_RIP];
    else
        registers[REG_EFL] &= ~TRAP_FLAG;
}

static void step_through(const Kernel *kernel, long n)
{
    __writeeflags(__readeflags() | TRAP_FLAG);
    kernel->run(arrays[0], arrays[1], arrays[2], n);
    __writeeflags(__readeflags() & ~TRAP_FLAG);
}

static long count_visits(const Kernel *kernel, u64 address, long n)
{
    counted_address = address;
    visits = 0;
    step_through(kernel, n);
    counted_address = 0;
    return visits;
}

// The length of the path that the middle of the trace repeats, or 0 if there is none.
static long find_period(long from, long to)
{
    for (long period = 1; period <= (to - from) / 2; period++)
        if (!memcmp(steps + from, steps + from + period, (to - from - period) * sizeof *steps))
            return period;
    return 0;
}

static void trace(const Kernel *kernel)
{
    step_count = 0;
    long most = most_elements(kernel);
    step_through(kernel, most);
    long from = step_count / 4;
    long period = find_period(from, step_count < MAX_STEPS ? 3 * from : step_count);
    long n = 4;
    long first = 0;
    while (period && 4 * n <= most && (first = count_visits(kernel, steps[from], n)) < 4)
        n *= 2;
    long more = first >= 4 ? count_visits(kernel, steps[from], 2 * n) - first : 0;
    printf("%s %ld", kernel->name, more > 0 ? (n + more / 2) / more : 0);
    for (long i = 0; i < period; i++)
        printf(" %lx", steps[from + i] - (u64)__executable_start);
    printf("\n");
}

static u64 now(void)
{
    _mm_lfence();
    u64 ticks = __rdtsc();
    _mm_lfence();
    return ticks;
}

static u64 time_chain(long additions)
{
    u64 sum = 1;
    u64 start = now();
    for (long i = 0; i < additions; i += 32)
        __asm__ volatile(".rept 32; add %0, %0; .endr" : "+r"(sum));
    return now() - start;
}

static u64 time_calls(const Kernel *kernel, long n, long calls)
{
    u64 start = now();
    for (long i = 0; i < calls; i++) {
        kernel->run(arrays[0], arrays[1], arrays[2], n);
        _mm_lfence();
    }
    return now() - start;
}

static u64 lesser(u64 a, u64 b)
{
    return a < b ? a : b;
}

// Another thread on the core takes half of the window, and these chains then overlap less.
static u64 time_window(void)
{
    u64 start = now();
    for (int i = 0; i < 30; i++)
        __asm__ volatile("mov $3, %%eax; .rept 30; imul %%rax, %%rax; .endr; .rept 110; nop; .endr"
                         :
                         :
                         : "rax");
    return now() - start;
}

// A busy socket throttles the loads and stores of all its cores, at an unchanged clock rate.
static u64 time_accesses(void)
{
    u64 start = now();
    __asm__ volatile("xor %%eax, %%eax; .p2align 6; 1: mov (%0,%%rax,4), %%ecx;"
                     "add (%1,%%rax,4), %%ecx; add (%2,%%rax,4), %%ecx;"
                     "add $1, %%rax; cmp $2000, %%rax; jne 1b"
                     :
                     : "r"(arrays[0]), "r"(arrays[1]), "r"(arrays[2])
                     : "rax", "rcx", "memory");
    return now() - start;
}

// Both grow when the machine's other users get in the way.
typedef struct {
    double window, accesses;
} Crowding;

static Crowding crowding(void)
{
    double chain = (double)lesser(time_chain(CHAIN), time_chain(CHAIN));
    return (Crowding){(double)lesser(time_window(), time_window()) / chain,
                      (double)lesser(time_accesses(), time_accesses()) / chain};
}

static bool is_crowded(Crowding quiet)
{
    Crowding present = crowding();
    return present.window > quiet.window || present.accesses > quiet.accesses;
}

static int compare(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double ranked(double *values, size_t count, size_t rank)
{
    qsort(values, count, sizeof *values, compare);
    return values[rank];
}

static void print_limits(void)
{
    static double window[SURVEY], accesses[SURVEY];
    memset(arrays, 1, sizeof arrays);  // until written, its pages are all the same one
    for (size_t i = 0; i < SURVEY; i++) {
        usleep(4000);
        Crowding present = crowding();
        window[i] = present.window;
        accesses[i] = present.accesses;
    }
    printf("%f %f\n", ranked(window, SURVEY, SURVEY / 50) * 1.05,
           ranked(accesses, SURVEY, SURVEY / 50) * 1.03);
}

// Cycles per element, or 0 if the core was disturbed. The slope of time over length leaves out the
// code around the loop. The median of the slopes also leaves out the one step where the loop's
// exit stops being predicted.
static double time_round(const Kernel *kernel, long calls, Crowding quiet)
{
    long unit = most_elements(kernel) / (SIZES + 1);
    double slopes[SIZES];
    u64 before = 0;
    for (int size = 0; size < SIZES; size++) {
        if (size % 3 == 0 && is_crowded(quiet))
            return 0;
        u64 ticks = UINT64_MAX;
        for (int i = 0; i < REPEATS; i++)
            ticks = lesser(ticks, time_calls(kernel, (size + 2) * unit, calls));
        slopes[size] = ((double)ticks - (double)before) / (double)(calls * unit);
        before = ticks;
    }
    u64 extra = lesser(time_chain(3 * CHAIN), time_chain(3 * CHAIN)) -
                lesser(time_chain(CHAIN), time_chain(CHAIN));
    double slope = (ranked(slopes + 1, SIZES - 1, SIZES / 2 - 1) + slopes[SIZES / 2 + 1]) / 2;
    return is_crowded(quiet) ? 0 : slope * 2 * CHAIN / (double)extra;
}

static void measure(const Kernel *kernel, Crowding quiet)
{
    u64 ticks = lesser(time_calls(kernel, most_elements(kernel), 1),
                       time_calls(kernel, most_elements(kernel), 1));
    long calls = 1 + 12000 / (long)ticks;
    printf("%s", kernel->name);
    for (int rounds = 0, tries = 0; rounds < ROUNDS && tries < MOST_TRIES; tries++) {
        double cycles = time_round(kernel, calls, quiet);
        if (cycles > 0) {
            printf(" %.5f", cycles);
            rounds++;
        } else {
            usleep(3000);
        }
    }
    printf("\n");
}

static bool is_named(const Kernel *kernel, char **names)
{
    while (*names && strcmp(*names, kernel->name) != 0)
        names++;
    return *names;
}

int main(int count, char **words)
{
    if (count == 2 && strcmp(words[1], "quiet") == 0) {
        print_limits();
        return 0;
    }
    bool timing = count > 3 && strcmp(words[1], "time") == 0;
    sigaction(SIGTRAP, &(struct sigaction){.sa_sigaction = on_step, .sa_flags = SA_SIGINFO}, NULL);
    // Kernels that feed on their own results would otherwise reach subnormal numbers.
    _mm_setcsr(_mm_getcsr() | _MM_FLUSH_ZERO_ON | _MM_DENORMALS_ZERO_ON);
    for (const Kernel *const *kernel = __start_kernels; kernel < __stop_kernels; kernel++) {
        if (timing && !is_named(*kernel, words + 4))
            continue;
        fill_arrays(*kernel);
        if (timing)
            measure(*kernel, (Crowding){strtod(words[2], NULL), strtod(words[3], NULL)});
        else
            trace(*kernel);
    }
    return 0;
}
