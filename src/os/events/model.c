#include "os/events/sources.h"

#include <ctype.h>
#include <perfmon/pfmlib_perf_event.h>

// libpfm4 also has its own versions of the generic events, raw codes and tracepoints.
static bool is_of_hardware(pfm_pmu_t pmu, pfm_pmu_info_t *info)
{
    *info = (pfm_pmu_info_t){.size = sizeof *info};
    return pfm_get_pmu_info(pmu, info) == PFM_SUCCESS && info->is_present &&
           info->type != PFM_PMU_TYPE_OS_GENERIC;
}

// Goes by "pmu::event" alone, whatever follows it.
static bool find_by_stem(const char *name, pfm_event_info_t *event)
{
    const char *prefix_end = strstr(name, "::");
    const char *own = prefix_end ? prefix_end + 2 : name;
    char *stem = xformat("%.*s", (int)(own + strcspn(own, ":.") - name), name);
    int index = pfm_find_event(stem);
    free(stem);
    *event = (pfm_event_info_t){.size = sizeof *event};
    pfm_pmu_info_t pmu;
    return index >= 0 && pfm_get_event_info(index, PFM_OS_PERF_EVENT, event) == PFM_SUCCESS &&
           is_of_hardware(event->pmu, &pmu);
}

static bool get_unit_mask(const pfm_event_info_t *event, int index, pfm_event_attr_info_t *mask)
{
    *mask = (pfm_event_attr_info_t){.size = sizeof *mask};
    return pfm_get_event_attr_info(event->idx, index, PFM_OS_PERF_EVENT, mask) == PFM_SUCCESS &&
           mask->type == PFM_ATTR_UMASK;
}

bool is_unit_mask(const char *name, const char *word)
{
    if (!isupper((uint8_t)*word) || pfm_initialize() != PFM_SUCCESS)
        return false;
    pfm_event_info_t event;
    pfm_event_attr_info_t mask;
    bool found = false;
    for (int i = find_by_stem(name, &event) ? event.nattrs : 0; i-- > 0 && !found;)
        found = get_unit_mask(&event, i, &mask) && strcmp(mask.name, word) == 0;
    pfm_terminate();
    return found;
}

static Error *encode(const Pmus *pmus, const char *name, NamedEvent *event)
{
    struct perf_event_attr attr = {.size = sizeof attr};
    pfm_perf_encode_arg_t result = {.attr = &attr, .size = sizeof result};
    int status = pfm_get_os_event_encoding(name, PFM_PLM0 | PFM_PLM3, PFM_OS_PERF_EVENT, &result);
    if (status != PFM_SUCCESS)
        return error_new("%s", pfm_strerror(status));
    const Pmu *owner = NULL;
    VEC_EACH (pmu, pmus)
        if (pmu->type == attr.type)
            owner = pmu;
    EventCode *code = event_add_code(event, owner, attr.type, attr.config);
    code->attr.config1 = attr.config1;
    code->attr.config2 = attr.config2;
    if (!code->whole_cpus && attr.exclude_user != attr.exclude_kernel) {
        code->attr.exclude_user = attr.exclude_user;
        code->attr.exclude_kernel = attr.exclude_kernel;
        event->modes_given = true;
    }
    return NULL;
}

Error *find_model_event(const Pmus *pmus, const char *name, NamedEvent *event)
{
    if (pfm_initialize() != PFM_SUCCESS)
        return NULL;
    pfm_event_info_t info;
    Error *error = find_by_stem(name, &info) ? encode(pmus, name, event) : NULL;
    pfm_terminate();
    return error;
}

static void list_event(EventCatalog *catalog, const pfm_pmu_info_t *pmu,
                       const pfm_event_info_t *event, bool is_first)
{
    char *name = is_first ? xstrdup(event->name) : xformat("%s::%s", pmu->name, event->name);
    size_t before = catalog->count;
    for (int i = 0; i < event->nattrs; i++) {
        pfm_event_attr_info_t mask;
        if (get_unit_mask(event, i, &mask))
            event_catalog_add(catalog, xformat("%s:%s", name, mask.name), "model", mask.desc);
    }
    if (catalog->count == before)
        event_catalog_add(catalog, xstrdup(name), "model", event->desc);
    free(name);
}

void list_model_events(EventCatalog *catalog)
{
    if (pfm_initialize() != PFM_SUCCESS)
        return;
    // A bare name means the first PMU that has it.
    bool is_first = true;
    for (pfm_pmu_t number = PFM_PMU_NONE; number < PFM_PMU_MAX; number++) {
        pfm_pmu_info_t pmu;
        if (!is_of_hardware(number, &pmu))
            continue;
        for (int index = pmu.first_event; index != -1; index = pfm_get_event_next(index)) {
            pfm_event_info_t event = {.size = sizeof event};
            if (pfm_get_event_info(index, PFM_OS_PERF_EVENT, &event) == PFM_SUCCESS)
                list_event(catalog, &pmu, &event, is_first);
        }
        is_first = false;
    }
    pfm_terminate();
}
