#include "check.h"
#include <stdexcept>

extern "C" void translate(void (*callback)(int), int kind, int *cleanups);

FUNCTION void callback(int kind)
{
    if (kind == 1)
        throw std::out_of_range("for the library");
    if (kind == 2)
        throw 2;
}

int main()
{
    int cleanups = 0, caught = 0;
    for (int i = 0; i < 30; i++) {
        try {
            translate(callback, i % 3, &cleanups);
        } catch (int value) {
            caught += value;
        }
    }
    CHECK(cleanups == 30 && caught == 1010);
    puts("ok");
}
