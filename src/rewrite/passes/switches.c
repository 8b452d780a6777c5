#include "rewrite/passes/switches.h"

#include <string.h>

static const struct {
    const char *key;
    int level;
} passes[] = {
#define X(name, key, level, text) {key, level},
    PASSES(X)
#undef X
};

PassSwitches passes_at_level(int level)
{
    PassSwitches switches;
    for (Pass pass = 0; pass < PASS_COUNT; pass++)
        switches.on[pass] = passes[pass].level <= level;
    return switches;
}

const char *pass_key(Pass pass)
{
    return passes[pass].key;
}

Pass pass_by_key(const char *key)
{
    Pass pass = 0;
    while (pass < PASS_COUNT && strcmp(passes[pass].key, key) != 0)
        pass++;
    return pass;
}
