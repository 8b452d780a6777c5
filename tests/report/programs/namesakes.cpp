// Different functions that debug information gives one name. Each has all its code on one line.
#include <cstdio>

#define INLINE __attribute__((always_inline))
#define SPIN(x, n) \
    for (long i = 0; i < 8000000; i++) \
    (x) = (x) * (x) * (x) + (n)

typedef unsigned long Word;

// clang-format off
namespace {
struct Left {
    static INLINE Word step(Word x) { SPIN(x, 1); return x; }  // left
};
struct Right {
    static INLINE Word step(Word x) { SPIN(x, 3); return x; }  // right
};
inline INLINE Word both_ways(Word x) { SPIN(x, 5); return x; }  // both
}

Word (*volatile pointer)(Word) = both_ways;

extern "C" Word numbered(Word x) __asm__("numbered.lto_priv.7");
__attribute__((noinline)) Word numbered(Word x) { SPIN(x, 7); return x; }

int main(int argc, char **)
{
    Word x = argc;
    auto first = [&]() INLINE { SPIN(x, 9); };  // first
    auto second = [&]() INLINE { SPIN(x, 11); };  // second
    for (int round = 0; round < 2 * argc; round++) {
        first();
        second();
        x = numbered(pointer(both_ways(Right::step(Left::step(x)))));
    }
    std::printf("%lu\n", x);
}
