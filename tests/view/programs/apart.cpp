// Nearly all the time is in a thread's entry, which has no unwind table and so is never copied.
#include <map>
#include <pthread.h>
#include <string>

extern "C" void *toil(void *);
asm(".text; .type toil, @function; toil: mov $600000000, %eax; 1: dec %eax; jnz 1b; ret;"
    ".size toil, . - toil");

static volatile long sink;

// GCC makes a clone for each constant.
static __attribute__((noinline)) void step(long by)
{
    for (long i = 0; i < 20000; i++)
        sink = sink / by + i % by;
}

template <class Key, class Value> __attribute__((noipa)) void fill(std::map<Key, Value> &items)
{
    items[Key()] = 1;
}

int main()
{
    std::map<std::string, int> items;
    fill(items);
    for (int i = 0; i < 100; i++) {
        step(3);
        step(7);
    }
    pthread_t thread;
    return pthread_create(&thread, nullptr, toil, nullptr) || pthread_join(thread, nullptr);
}
