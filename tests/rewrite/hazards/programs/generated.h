// What every program of generate.py starts with. The same file is compared before and after
// rewriting, so a result need only repeat: a longjmp may skip destructors.
#pragma once

#include "check.h"

#include <alloca.h>
#include <exception>
#include <execinfo.h>
#include <setjmp.h>
#include <stdarg.h>
#include <unwind.h>

typedef unsigned long Word;
typedef Word Step(Word);

// Unlike a FUNCTION, it lets the compiler keep values in registers that it is seen to spare.
#define LOCAL static __attribute__((noinline, unused))

// How often in 256 each kind of path is taken.
static unsigned char detours, throws, jumps, walks;
#define CHANCE(rate, x, shift) ((unsigned char)((x) >> (shift)) < (rate))

static Word destroyed, thrown, caught, jumped, terminated, walked;
static Word by_backtrace, by_unwinder, by_frame_pointer, frame_places;
static char *outermost_frame;

struct Fault {
    Word value;
    explicit Fault(Word x) : value(x)
    {
    }
    virtual ~Fault()
    {
        destroyed += 3;
    }
};

struct Overflow : Fault {
    using Fault::Fault;
};

struct Stray {
    Word value;
};

static _Unwind_Reason_Code count_frame(_Unwind_Context *context, void *)
{
    char *frame = (char *)_Unwind_GetCFA(context);
    // If it finds the rules of _start, the unwinder ends with a null frame.
    by_unwinder += _Unwind_GetIP(context) != 0;
    if (frame < outermost_frame)
        frame_places = frame_places * 31 + (outermost_frame - frame);
    return _URC_NO_REASON;
}

FUNCTION void walk_by_tables() noexcept
{
    void *addresses[256];
    walked++;
    by_backtrace += backtrace(addresses, 256);
    _Unwind_Backtrace(count_frame, nullptr);
}

FUNCTION void walk() noexcept
{
#ifdef FRAME_POINTERS
    for (char *at = (char *)__builtin_frame_address(0); at != outermost_frame; at = *(char **)at)
        by_frame_pointer++;
#endif
    walk_by_tables();
}

struct Counted {
    Word weight;
    ~Counted()
    {
        destroyed = destroyed * 3 + weight;
    }
};

// Walks the stack from a landing pad too.
struct Curious {
    Word x;
    ~Curious()
    {
        if (CHANCE(walks, x, 11))
            walk();
        destroyed++;
    }
};

static struct Landing *landing;

// A longjmp goes to the innermost, so it skips no other.
struct Landing {
    jmp_buf place;
    Landing *outer = landing;
    Landing()
    {
        landing = this;
    }
    ~Landing()
    {
        landing = outer;
    }
};

FUNCTION __attribute__((noreturn)) void jump_out() noexcept
{
    jumped++;
    longjmp(landing->place, 1);
}

// An exception has met a noexcept function.
static void on_terminate()
{
    terminated++;
    if (walks)
        walk_by_tables();
    jump_out();
}

struct Shape {
    virtual Word apply(Word x) const = 0;
    Word bias = 7;
};

FUNCTION Word try_root(Step *root, Word x)
{
    Landing here;
    if (setjmp(here.place))
        return 1;
    try {
        return root(x);
    } catch (const Fault &fault) {
        return fault.value;
    } catch (...) {
        return 2;
    }
}

// The arguments are a first value, and the four rates.
FUNCTION int run_roots(Step *const *roots, int count, char **arguments)
{
    Word x = atol(arguments[1]);
    detours = atoi(arguments[2]);
    throws = atoi(arguments[3]);
    jumps = atoi(arguments[4]);
    walks = atoi(arguments[5]);
    outermost_frame = (char *)__builtin_frame_address(0);
    std::set_terminate(on_terminate);
    for (int i = 0; i < count; i++) {
        Word sum = 0;
        for (int round = 0; round < 300; round++) {
            x = x * 6364136223846793005 + 1442695040888963407;
            sum = sum * 31 + try_root(roots[i], x ^ x >> 32);
        }
        printf("root %d: sum %lx, destroyed %lx\n", i, sum, destroyed);
    }
    printf("thrown %lu\ncaught %lu\njumped %lu\n", thrown, caught, jumped);
    printf("terminated %lu\nwalked %lu\n", terminated, walked);
    printf("frames by backtrace %lu\nframes by the unwinder %lu\n", by_backtrace, by_unwinder);
    printf("frames by pointer %lu\nplaces of frames %lx\n", by_frame_pointer, frame_places);
    return 0;
}
