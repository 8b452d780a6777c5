// Profiles and binaries as runs. Each becomes a recording with one sample for an instruction, which
// weighs as much as it was executed, or else as its size.
#include "view/code_runs.h"

#include "view/run.h"

#include <unistd.h>

enum {
    MOST_FUNCTIONS = 20000
};

typedef struct {
    uint64_t weight;
    const HoneFunction *function;
    const FunctionCounts *counts;  // NULL in a binary
} Weighed;

typedef struct {
    Run run;
    HoneModule *code;
    VEC(Weighed) functions;
    size_t detailed_frames;  // the first of the recording's
} Inventing;

static void add_sample(Recording *recording, uint32_t frame, uint64_t weight)
{
    if (weight)
        VEC_PUSH(&recording->samples,
                 {.weight = weight, .stack = recording_stack(recording, NONE, frame), .count = 1});
}

// Gives the function's weight, and adds its samples to `recording` unless that is NULL.
static uint64_t visit_instructions(const Weighed *weighed, Recording *recording, size_t *count)
{
    HoneCfg *cfg = NULL;
    if (!succeeded(hone_cfg_create(weighed->function, &cfg)))
        return 0;
    uint64_t total = 0;
    const HoneBlock *block = NULL;
    for (size_t i = 0; (block = hone_cfg_block(cfg, i)); i++) {
        const HoneInstruction *instruction = NULL;
        for (size_t k = 0; (instruction = hone_block_instruction(block, k)); k++, ++*count) {
            uint64_t address = instruction->address.value;
            uint64_t weight =
                weighed->counts ? counts_at(weighed->counts, address) : instruction->size;
            total = count_add(total, weight);
            if (recording && weight)
                add_sample(recording, recording_frame(recording, 0, address, false), weight);
        }
    }
    hone_cfg_free(cfg);
    return total;
}

static void weigh_functions(Inventing *inventing)
{
    const Profile *profile = inventing->run.profile;
    const HoneFunction *function = NULL;
    for (size_t i = 0; (function = hone_module_function(inventing->code, i)); i++) {
        Weighed weighed = {.function = function};
        const HoneRange *range = NULL;
        for (size_t k = 0; !profile && (range = hone_function_range(function, k)); k++)
            weighed.weight += range->end.value - range->start.value;
        if (profile &&
            (weighed.counts = profile_function(profile, hone_function_address(function).value)))
            weighed.weight = visit_instructions(&weighed, NULL, &(size_t){0});
        if (weighed.weight)
            VEC_PUSH(&inventing->functions, weighed);
    }
    VEC_SORT(&inventing->functions, compare_by_key);
}

static void invent_samples(Inventing *inventing)
{
    Recording *recording = &inventing->run.input.recording;
    size_t instructions = 0;
    size_t count = inventing->functions.count;
    size_t detailed = 0;
    for (size_t rank = 0; rank < count; rank++) {
        const Weighed *weighed = &inventing->functions.items[count - 1 - rank];
        uint64_t address = hone_function_address(weighed->function).value;
        if (instructions < inventing->run.code_budget && rank < MOST_FUNCTIONS) {
            visit_instructions(weighed, recording, &instructions);
            inventing->detailed_frames = recording->frames.count;
            detailed++;
        } else if (rank < MOST_FUNCTIONS) {
            add_sample(recording, recording_frame(recording, 0, address, false), weighed->weight);
        } else {
            uint32_t module = recording_module(recording, CODE_NAMES, "[lesser functions]");
            add_sample(recording, recording_named_frame(recording, module, "[lesser functions]"),
                       weighed->weight);
        }
    }
    if (detailed < count)
        VEC_PUSH(&inventing->run.notes,
                 xformat("The %zu costliest of %zu functions are divided into loops, lines and "
                         "instructions. The others have all their cost at their entry.",
                         detailed, count));
    recording_finish(recording);
}

static void find_places(Inventing *inventing)
{
    Places *places = &inventing->run.input.places;
    places_find(&inventing->run.input.recording, inventing->run.page->options->samples.detail,
                places);
    bool *is_wanted = xcalloc(places->routines.count + 1, sizeof *is_wanted);
    for (size_t i = 0; i < inventing->detailed_frames; i++)
        is_wanted[place_frames(places, &places->places.items[i])->routine] = true;
    places_analyse(places, is_wanted);
    free(is_wanted);
}

// `program` is NULL for a binary.
static Error *invent_run(Inventing *inventing, const char *binary, const Program *program)
{
    Run *run = &inventing->run;
    Recording *recording = &run->input.recording;
    char *path = realpath(binary, NULL);
    recording_add_module(recording, CODE_FILE, path ? path : binary);
    free(path);
    recording_add_event(recording, run->kind, false);
    recording_thread(recording, recording_add_process(recording, 0, ""), 0, "");
    // The file itself may have been rewritten since, and hold the original only within it.
    Buffer *image = &recording->modules.items[0].image;
    if (program)
        buffer_bytes(image, program->elf.data, program->elf.size);
    TRY(error_from_api(program ? hone_module_open_memory(binary, image->items, image->count, NULL,
                                                         &inventing->code)
                               : hone_module_open(binary, NULL, &inventing->code)));
    weigh_functions(inventing);
    if (!inventing->functions.count)
        return error_new("%s: has no code to show", run->input.path);
    invent_samples(inventing);
    TRY(selection_make(recording, &(SampleFilter){0}, &run->input.selection));
    find_places(inventing);
    if (program && run->input.places.modules.items[0].code) {
        counts_add_entries(&run->counts, &run->input.places, 0, run->profile);
        counts_add_calls(&run->counts, &run->input.places, 0, run->profile, program);
    }
    run_write(run);
    return NULL;
}

static Error *add_run(Run run, const char *path, const char *binary, const Program *program)
{
    Inventing inventing = {.run = run};
    inventing.run.input.path = xstrdup(path);
    Error *error = invent_run(&inventing, binary, program);
    VEC_FREE(&inventing.functions);
    hone_module_close(inventing.code);
    run_deinit(&inventing.run);
    return error;
}

Error *page_add_binary(Page *page, const char *path)
{
    return add_run((Run){page, "size", .code_budget = MOST_INSTRUCTIONS}, path, path, NULL);
}

Error *add_profile_run(Page *page, const char *path, const Profile *profile, const Program *program,
                       size_t parts)
{
    Run run = {page, "counts", .code_budget = MOST_INSTRUCTIONS / parts, .profile = profile};
    return add_run(run, path, program->elf.path, program);
}

static bool open_if_profiled(const char *path, const Profile *profile, Input *input)
{
    Error *error = input_open(path, 0, input);
    const ElfFile *elf = &input->program.elf;
    bool fits = !error && hash_equal(profile->binary_hash, hash_bytes(elf->data, elf->size));
    error_destroy(error);
    if (!fits)
        input_close(input);
    return fits;
}

Error *open_profiled(const Page *page, const char *path, const char *binary, Profile *profile,
                     Input *input)
{
    TRY(profile_read(path, profile));
    if (!profile->functions.count)
        return error_new("%s: the profile is empty; run the instrumented file first", path);
    binary = binary ? binary : profile->binary_path;
    if (open_if_profiled(binary, profile, input))
        return NULL;
    VEC_EACH (other, &page->binaries)
        if (open_if_profiled(*other, profile, input))
            return NULL;
    return error_new("%s: is the profile of %s, which %s; name that build as another FILE", path,
                     binary, access(binary, R_OK) == 0 ? "has changed" : "cannot be read");
}

Error *page_add_profile(Page *page, const char *path)
{
    Profile profile = {0};
    Input input = {0};
    Error *error = open_profiled(page, path, NULL, &profile, &input);
    if (!error) {
        error = add_profile_run(page, path, &profile, &input.program, 1);
        input_close(&input);
    }
    profile_deinit(&profile);
    return error;
}
