#include "os/events/pmu.h"

#include "os/sysfs.h"

static bool read_cpus(Pmu *pmu, const char *file)
{
    char *text = sysfs_line("%s/%s", pmu->folder, file);
    bool found = text != NULL;
    if (found && !parse_ranges(text, MAX_CPUS, &pmu->cpus))
        pmu->cpus.count = 0;
    free(text);
    return found;
}

static void add_pmu(Pmus *pmus, const char *parent, const char *name)
{
    char *text = sysfs_line("%s/%s/type", parent, name);
    uint64_t type = 0;
    if (parse_number(text, &type) && type <= UINT32_MAX) {
        Pmu pmu = {xstrdup(name), xformat("%s/%s", parent, name), .type = (uint32_t)type};
        pmu.is_core = read_cpus(&pmu, "cpus") || strcmp(name, "cpu") == 0;
        pmu.whole_cpus = !pmu.is_core && read_cpus(&pmu, "cpumask");
        VEC_PUSH(pmus, pmu);
    }
    free(text);
}

static void mark_hybrids(Pmus *pmus)
{
    size_t kinds = 0;
    VEC_EACH (pmu, pmus)
        kinds += pmu->is_core;
    VEC_EACH (pmu, pmus) {
        pmu->is_hybrid = pmu->is_core && kinds > 1;
        if (pmu->is_core && kinds == 1)
            pmu->cpus.count = 0;
    }
}

void pmus_read(Pmus *pmus)
{
    char *parent = xformat("%s/bus/event_source/devices", sysfs_root());
    StringVec names = {0};
    sysfs_list(&names, "%s", parent);
    VEC_EACH (name, &names)
        add_pmu(pmus, parent, *name);
    mark_hybrids(pmus);
    string_vec_free(&names);
    free(parent);
}

void pmus_deinit(Pmus *pmus)
{
    VEC_EACH (pmu, pmus) {
        free(pmu->name);
        free(pmu->folder);
        VEC_FREE(&pmu->cpus);
    }
    VEC_FREE(pmus);
}
