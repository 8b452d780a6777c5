#include <stdio.h>

// As GCC expands memcmp at -Os, and did at every level.
#define MATCHES(text, word) \
    ({ \
        const char *left = (text), *right = (word); \
        unsigned long count = sizeof(word); \
        _Bool equal; \
        __asm__("repz cmpsb" : "=@ccz"(equal), "+S"(left), "+D"(right), "+c"(count) : : "memory"); \
        equal; \
    })

__attribute__((noinline)) int keyword(const char *text)
{
    switch (text[0]) {
    case 'a':
        return MATCHES(text, "auto") ? 1 : 0;
    case 'b':
        return MATCHES(text, "break") ? 2 : -1;
    case 'c':
        return MATCHES(text, "continue") ? 3 : -2;
    case 'd':
        return MATCHES(text, "do") ? 4 : -3;
    case 'e':
        return MATCHES(text, "extern") ? 5 : -4;
    case 'f':
        return MATCHES(text, "for") ? 6 : -5;
    }
    return 9;
}

int main(void)
{
    static const char words[][12] = {"auto", "bread", "continue", "do", "else", "for", "goto"};
    int sum = 0;
    for (int i = 0; i < 7000; i++)
        sum += keyword(words[i % 7]);
    printf("%d\n", sum);
    return sum != 18000;
}
