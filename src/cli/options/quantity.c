#include "cli/options/quantity.h"

#include <ctype.h>
#include <strings.h>

typedef struct {
    const char *name;
    double scale;
} Unit;

static bool parse(const char *text, const Unit *units, size_t count, uint64_t *result)
{
    char *end = NULL;
    double value = strtod(text, &end);
    if (end == text || !(isdigit((uint8_t)*text) || *text == '.'))
        return false;
    end += strspn(end, " ");
    for (size_t i = 0; i < count; i++) {
        double scaled = value * units[i].scale + 0.5;
        if (strcasecmp(end, units[i].name) == 0 && scaled < (double)INT64_MAX) {
            *result = (uint64_t)scaled;
            return true;
        }
    }
    return false;
}

bool parse_nanoseconds(const char *text, uint64_t *nanoseconds)
{
    static const Unit units[] = {{"", 1e9},   {"s", 1e9}, {"ms", 1e6}, {"us", 1e3},
                                 {"µs", 1e3}, {"ns", 1},  {"m", 60e9}};
    return parse(text, units, COUNT_OF(units), nanoseconds);
}

bool parse_amount(const char *text, uint64_t *amount)
{
    static const Unit units[] = {{"", 1},          {"B", 1},    {"k", 1e3},      {"kB", 1e3},
                                 {"KiB", 1 << 10}, {"M", 1e6},  {"MB", 1e6},     {"MiB", 1 << 20},
                                 {"G", 1e9},       {"GB", 1e9}, {"GiB", 1 << 30}};
    // 100.000 may mean a hundred thousand, and 0.4 would round to 0, which turns a limit off.
    bool is_bare_fraction = strchr(text, '.') && !text[strspn(text, "0123456789.")];
    return !is_bare_fraction && parse(text, units, COUNT_OF(units), amount);
}
