// Finds the hot loop of each kernel that is linked in, and times one iteration of it.
//
//     timer trace     prints: name, elements per iteration, the addresses of one iteration
//     timer time      prints: name, ticks per cycle, and the least time at each of several lengths,
//                     in cycles over the number of elements by which the lengths differ
//
// Nothing here asks hone or needs hardware counters. The loop is found by single-stepping, and the
// clock is calibrated against a chain of dependent additions, which take one cycle each.
#define _GNU_SOURCE
#include "kernel.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <ucontext.h>
#include <x86intrin.h>

enum {
    ARRAY_BYTES = 8192,  // three of them fit in the first-level cache
    MAX_STEPS = 1500,
    TRAP_FLAG = 0x100,
    SIZES = 7,
    ROUNDS = 24,
    CALLS = 4,
    CHAIN = 8192,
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

static void lower(u64 *least, u64 value)
{
    if (!*least || value < *least)
        *least = value;
}

static void measure(const Kernel *kernel)
{
    long unit = most_elements(kernel) / (SIZES + 1);
    long calls = CALLS + 40000 / (time_calls(kernel, most_elements(kernel), 2) + 1);
    u64 least[SIZES] = {0};
    u64 chains[2] = {0};
    for (int round = 0; round < ROUNDS; round++) {
        lower(&chains[0], time_chain(CHAIN));
        lower(&chains[1], time_chain(3 * CHAIN));
        for (int size = 0; size < SIZES; size++)
            lower(&least[size], time_calls(kernel, (size + 2) * unit, calls));
    }
    double cycle = (double)(chains[1] - chains[0]) / (2 * CHAIN);
    printf("%s %.5f", kernel->name, cycle);
    for (int size = 0; size < SIZES; size++)
        printf(" %.5f", (double)least[size] / cycle / (double)(calls * unit));
    printf("\n");
}

int main(int count, char **words)
{
    if (count != 2)
        return 2;
    sigaction(SIGTRAP, &(struct sigaction){.sa_sigaction = on_step, .sa_flags = SA_SIGINFO}, NULL);
    // Kernels that feed on their own results would otherwise reach subnormal numbers.
    _mm_setcsr(_mm_getcsr() | _MM_FLUSH_ZERO_ON | _MM_DENORMALS_ZERO_ON);
    for (const Kernel *const *kernel = __start_kernels; kernel < __stop_kernels; kernel++) {
        fill_arrays(*kernel);
        (strcmp(words[1], "trace") == 0 ? trace : measure)(*kernel);
    }
    return 0;
}
