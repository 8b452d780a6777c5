// A kernel is a function with one loop over `n` elements of up to three arrays.
#pragma once

#include <stdint.h>

typedef int8_t i8;
typedef int16_t i16;
typedef int32_t i32;
typedef int64_t i64;
typedef uint8_t u8;
typedef uint16_t u16;
typedef uint32_t u32;
typedef uint64_t u64;
typedef unsigned __int128 u128;
typedef float f32;
typedef double f64;

typedef struct {
    int size, is_real;
} Element;

typedef void KernelFunction(void *a, void *b, void *c, long n);

typedef struct {
    const char *name;
    KernelFunction *run;
    Element elements[3];
    int stride;  // the most elements of one array that a step of the loop moves over
} Kernel;

// For results that must not be optimized away.
extern u64 keep;

#define ROTATE32(x, by) ((u32)(x) << (by) | (u32)(x) >> (32 - (by)))
#define ROTATE64(x, by) ((u64)(x) << (by) | (u64)(x) >> (64 - (by)))

#define ELEMENT(type) \
    { \
        sizeof(type), (type)0.5 != 0 \
    }

#define KERNEL(name, A, B, C, stride) \
    void k_##name(A *restrict a, B *restrict b, C *restrict c, long n); \
    static const Kernel about_##name = { \
        "k_" #name, (KernelFunction *)k_##name, {ELEMENT(A), ELEMENT(B), ELEMENT(C)}, stride}; \
    __attribute__((used, section("kernels"))) static const Kernel *const entry_##name = \
        &about_##name; \
    void k_##name(A *restrict a, B *restrict b, C *restrict c, long n)
