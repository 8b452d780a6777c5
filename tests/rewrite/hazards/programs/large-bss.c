#include "check.h"

static char large[(size_t)GIGABYTES << 30];

FUNCTION int mark(size_t index)
{
    return ++large[index];
}

int main(void)
{
    size_t last = OPAQUE(sizeof large - 1);
    for (int i = 1; i < 20; i++)
        CHECK(mark(OPAQUE(0)) == i && mark(last / 2) == i && mark(last) == i);
    puts("ok");
}
