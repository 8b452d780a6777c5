// A plug-in with its own operator new, whose blocks only its own operator delete can free.
#include <cstdlib>
#include <string>
#include <vector>

void *operator new(size_t size)
{
    return static_cast<char *>(malloc(size + 32)) + 32;
}

void operator delete(void *block) noexcept
{
    free(block ? static_cast<char *>(block) - 32 : nullptr);
}

void operator delete(void *block, size_t) noexcept
{
    operator delete(block);
}

extern "C" __attribute__((noipa)) size_t stretches()
{
    std::string text(100, 'x');
    std::vector<int> numbers;
    for (int i = 0; i < 1000; i++)
        numbers.push_back(i);
    return text.append(500, 'y').size() + numbers.size();
}
