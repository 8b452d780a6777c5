// Allocates in known amounts, and prints nothing, since a buffer would count too.
#include <cstdlib>
#include <cstring>

#define FUNCTION __attribute__((noipa))

struct alignas(128) Wide {
    char bytes[384];
};

void *volatile kept;
static char *blocks[100];

FUNCTION void leaks()
{
    for (int i = 0; i < 7; i++)
        kept = new char[1000];
    kept = new Wide;
    kept = strdup(static_cast<const char *>(kept = const_cast<char *>("eleven long")));
}

FUNCTION void hoards()
{
    for (char *&block : blocks)
        block = static_cast<char *>(malloc(50000));
}

FUNCTION void grows()
{
    void *block = nullptr;
    for (size_t size = 100; size <= 1000; size += 100)
        kept = block = realloc(block, size);
    free(block);
}

FUNCTION void churns()
{
    for (int i = 0; i < 20000; i++)
        delete static_cast<long *>(kept = new long);
}

int main()
{
    grows();
    hoards();
    for (char *block : blocks)
        free(block);
    leaks();
    churns();
}
