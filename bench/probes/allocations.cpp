// Builds and drops maps of strings, as C++ programs do: about two million allocations.
#include <cstdio>
#include <map>
#include <string>

int main()
{
    size_t total = 0;
    for (int round = 0; round < 100; round++) {
        std::map<int, std::string> items;
        for (int i = 0; i < 10000; i++)
            items[i * 7919 % 10007] = std::string(20 + i % 50, 'x');
        total += items.size();
    }
    printf("%zu\n", total);
}
