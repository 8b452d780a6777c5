#include "arch/cpu.h"

#include "base/buffer.h"

#include <cpuid.h>

// Skylake and its descendants have the microcode fix for the "jump conditional code" erratum.
static const Cpu cpus[] = {
    {"generic", 0}, {"skylake", 32},  {"cascadelake", 32},   {"haswell", 0},
    {"icelake", 0}, {"alderlake", 0}, {"sapphirerapids", 0}, {"zen2", 0},
    {"zen3", 0},    {"zen4", 0},      {"zen5", 0},
};

static const char *intel_name(unsigned model)
{
    static const struct {
        const char *name, *models;
    } kinds[] = {
        {"haswell", "\x3c\x3f\x45\x46"},
        {"skylake", "\x4e\x5e\x8e\x9e\xa5\xa6"},
        {"cascadelake", "\x55"},
        {"icelake", "\x6a\x6c\x7d\x7e\x8c\x8d\xa7"},  // with Tiger Lake and Rocket Lake
        {"alderlake", "\x97\x9a\xb7\xba\xbf"},        // with Raptor Lake
        {"sapphirerapids", "\x8f\xcf"},               // with Emerald Rapids
    };
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (memchr(kinds[i].models, (int)model, strlen(kinds[i].models)))
            return kinds[i].name;
    return "generic";
}

static const char *amd_name(unsigned family, unsigned model)
{
    if (family == 0x17 && model >= 0x30)
        return "zen2";
    if (family == 0x19)
        return model < 0x10 || (model >= 0x20 && model < 0x60) ? "zen3" : "zen4";
    return family == 0x1a ? "zen5" : "generic";
}

const char *native_cpu_name(void)
{
    unsigned version = 0;
    unsigned vendor = 0;
    unsigned unused = 0;
    if (!__get_cpuid(0, &unused, &vendor, &unused, &unused) ||
        !__get_cpuid(1, &version, &unused, &unused, &unused))
        return "generic";
    unsigned family = (version >> 8 & 0x0f) + (version >> 20 & 0xff);
    unsigned model = (version >> 12 & 0xf0) | (version >> 4 & 0x0f);
    if (vendor == signature_INTEL_ebx && family == 6)
        return intel_name(model);
    return vendor == signature_AMD_ebx ? amd_name(family, model) : "generic";
}

Error *find_cpu(const char *name, const Cpu **cpu)
{
    if (!name || strcmp(name, "native") == 0)
        name = native_cpu_name();
    for (*cpu = cpus; *cpu < cpus + COUNT_OF(cpus); ++*cpu)
        if (strcmp((*cpu)->name, name) == 0)
            return NULL;
    Buffer known = {0};
    for (size_t i = 0; i < COUNT_OF(cpus); i++)
        buffer_format(&known, ", %s", cpus[i].name);
    Error *error =
        error_new("--cpu %s: is not known; use native%.*s", name, (int)known.count, known.items);
    VEC_FREE(&known);
    return error;
}

uint64_t read_cycle_counter(void)
{
    return __builtin_ia32_rdtsc();
}
