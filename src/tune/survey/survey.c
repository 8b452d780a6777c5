#include "tune/survey/survey.h"

#include "os/proc.h"
#include "os/sysfs.h"
#include "tune/survey/glance.h"

enum {
    SAMPLES_PER_SECOND = 4000,
    RING_BYTES = 256 << 10,
};

static bool is_foreign(Survey *survey, uint32_t pid)
{
    uint64_t *known = map_at(&survey->roots, pid);
    if (!*known)
        *known = 1 + proc_has_other_root(pid);
    return *known == 2;
}

static void count_event(void *context, const Event *event)
{
    Survey *survey = context;
    spaces_update(&survey->spaces, event);
    Space *space = spaces_at(&survey->spaces, event->pid);
    if (event->kind == EVENT_MAP) {
        *map_at(&survey->roots, event->pid) &= 2;  // it may have changed its root since
        space_map(space, event, modules_add(&survey->modules, event->name, space->program));
    }
    if (event->kind != EVENT_SAMPLE)
        return;
    survey->modules.samples++;
    if (is_foreign(survey, event->pid)) {
        survey->foreign_samples++;
        return;
    }
    if (space->program != NONE)
        survey->modules.all.items[space->program].process_samples++;
    const Mapping *mapping = space_find(space, event->address);
    if (!mapping)
        return;
    Module *module = &survey->modules.all.items[mapping->module];
    module->samples++;
    VEC_PUSH(&module->offsets, event->address - mapping->address + mapping->offset);
}

static Error *sample_user_time(Sampler *sampler, pid_t pid)
{
    struct perf_event_attr attr = sampler_attr((struct perf_event_attr){
        .type = PERF_TYPE_SOFTWARE,
        .config = PERF_COUNT_SW_CPU_CLOCK,
        .sample_period = 1000000000 / SAMPLES_PER_SECOND,
        .enable_on_exec = 1,
        .exclude_kernel = 1,
        .exclude_hv = 1,
    });
    U32Vec cpus = {0};
    list_online_cpus(&cpus);
    Error *error = NULL;
    VEC_EACH (cpu, &cpus)
        if (!error && !sampler_add(sampler, &attr, pid, *cpu))
            error = error_from_errno("perf_event_open");
    VEC_FREE(&cpus);
    return error ? error : sampler_start(sampler, RING_BYTES);
}

static void on_created(void *context, pid_t pid)
{
    Survey *survey = context;
    survey->pid = pid;
    survey->refusal = sample_user_time(&survey->sampler, pid);
    if (survey->refusal)
        sampler_close(&survey->sampler);
}

static void on_tick(void *context)
{
    Survey *survey = context;
    if (survey->refusal)
        glance_at_family(survey->pid, &survey->modules);
    else
        sampler_poll(&survey->sampler);
}

// What a server does as it starts is left out.
static Error *on_ready(void *context)
{
    Survey *survey = context;
    on_tick(context);
    survey->modules.samples = survey->foreign_samples = 0;
    VEC_EACH (module, &survey->modules.all)
        module->samples = module->process_samples = module->offsets.count = 0;
    return NULL;
}

Onlooker survey_begin(Survey *survey)
{
    *survey = (Survey){.sampler = {.handler = count_event, .context = survey}};
    return (Onlooker){on_created, on_tick, survey, on_ready};
}

void survey_finish(Survey *survey)
{
    sampler_stop(&survey->sampler);
    sampler_close(&survey->sampler);
    map_deinit(&survey->roots);
    spaces_deinit(&survey->spaces);
}

void survey_deinit(Survey *survey)
{
    modules_deinit(&survey->modules);
    error_destroy(survey->refusal);
}
