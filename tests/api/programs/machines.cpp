// Loops that pass through a computed goto, a landing pad and a cold part.
#include <cstdio>
#include <stdexcept>

extern "C" {
__attribute__((noinline)) long threaded(const unsigned char *code)
{
    static const void *const labels[] = {&&add, &&twice, &&stop};
    long value = 0;
    goto *labels[*code++];
add:
    value++;
    goto *labels[*code++];
twice:
    value *= 2;
    goto *labels[*code++];
stop:
    return value;
}

__attribute__((noinline)) void attempt(int number)
{
    if (number < 3)
        throw std::runtime_error("\"again\" & \\again");
}

// Only an exception repeats it.
__attribute__((noinline)) int retry(int number)
{
    for (;; number++) {
        try {
            attempt(number);
            return number;
        } catch (...) {
        }
    }
}

__attribute__((cold, noinline)) void complain(long value)
{
    fprintf(stderr, "%ld\n", value);
}

__attribute__((noinline)) long split(const long *values, int count)
{
    long sum = 0;
    for (int i = 0; i < count; i++) {
        if (values[i] < 0)
            complain(values[i]);
        sum += values[i];
    }
    return sum;
}
}

int main(int argc, char **)
{
    const unsigned char code[] = {0, 1, 1, 0, 2};
    long values[] = {threaded(code), retry(argc), argc};
    printf("%ld\n", split(values, argc + 2));
}
