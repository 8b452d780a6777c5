#include "check.h"
#include <stdexcept>

struct Counted {
    int *count;
    ~Counted()
    {
        ++*count;
    }
};

FUNCTION void translate(void (*callback)(int), int kind, int *cleanups)
{
    Counted counted{cleanups};
    try {
        callback(kind);
    } catch (const std::out_of_range &) {
        throw 99;
    }
}
