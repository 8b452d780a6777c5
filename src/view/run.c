#include "view/run.h"

#include "report/diff.h"

static const char *const language_names[] = {
    [LANGUAGE_OTHER] = "other", [LANGUAGE_C] = "c", [LANGUAGE_FORTRAN] = "fortran"};

static void write_facts(Run *run)
{
    Buffer *out = &run->page->runs;
    const Recording *recording = &run->input.recording;
    const Selection *selection = &run->input.selection;
    json_text(out, "path", run->input.path);
    json_text(out, "kind", run->kind);
    json_command(out, "command", &recording->command);
    json_text(out, "target", recording_target(recording));
    json_text(out, "event", selection_event(selection)->name);
    json_flag(out, "isTime", selection_event(selection)->is_time);
    json_open(out, "states", '[');
    for (RunState state = 0; recording->is_wall && state < STATE_COUNT; state++)
        json_text(out, NULL, state_names[state]);
    json_close(out, ']');
    json_count(out, "idleThreads", selection->idle_threads);
    json_flag(out, "isPartial", sample_filter_narrows(&selection->filter));
    json_count(out, "start", selection->first_time - recording->start_time);
    json_count(out, "duration", selection->last_time - selection->first_time);
    json_count(out, "sliceCount", run->stacks.slice_count);
    JSON_LIST(out, "modules", module, &recording->modules, json_text, module->path);
    json_open(out, "notes", '[');
    const StringVec *lists[] = {&recording->warnings, &run->input.places.warnings, &run->notes};
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        VEC_EACH (note, lists[i])
            json_text(out, NULL, *note);
    json_close(out, ']');
}

static void write_threads(Buffer *out, const Recording *recording)
{
    json_open(out, "processes", '[');
    VEC_EACH (process, &recording->processes) {
        json_open(out, NULL, '{');
        json_text(out, "name", process->name);
        json_count(out, "pid", process->pid);
        json_close(out, '}');
    }
    json_close(out, ']');
    json_open(out, "threads", '[');
    VEC_EACH (thread, &recording->threads) {
        json_open(out, NULL, '{');
        json_text(out, "name", thread->name);
        json_count(out, "tid", thread->tid);
        json_index(out, "process", thread->process);
        json_close(out, '}');
    }
    json_close(out, ']');
}

static void write_routines(Run *run)
{
    Buffer *out = &run->page->runs;
    const Places *places = &run->input.places;
    json_open(out, "routines", '[');
    VEC_EACH (routine, &places->routines) {
        uint64_t calls =
            routine_entries(&run->counts, (uint32_t)(routine - places->routines.items));
        json_open(out, NULL, '{');
        json_text(out, "name", routine->name);
        json_address(out, "address", routine->address);
        json_index(out, "module", routine->module);
        write_position(run, routine->file, routine->line, true);
        json_text(out, "language", language_names[routine->language]);
        char *pairing = pairing_name(routine->name, places_module_path(places, routine->module));
        if (pairing[strlen(routine->name) + 1])
            json_text(out, "pairing", pairing);
        free(pairing);
        if (routine->has_namesake)
            json_flag(out, "hasNamesake", true);
        if (calls != NO_NUMBER)
            json_count(out, "calls", calls);
        json_close(out, '}');
    }
    json_close(out, ']');
}

static void write_place(Run *run, const CodePlace *place)
{
    Buffer *out = &run->page->runs;
    json_open(out, NULL, '{');
    json_address(out, "address", place->address);
    json_open(out, "frames", '[');
    for (uint32_t level = 0; level < place->frame_count; level++) {
        const SourceFrame *frame = place_frames(&run->input.places, place) + level;
        json_open(out, NULL, '[');
        json_index(out, NULL, frame->routine);
        write_position(run, frame->file, frame->line, false);
        json_close(out, ']');
    }
    json_close(out, ']');
    json_index(out, "loop", place->loop);
    json_text(out, "text", place->instruction);
    json_close(out, '}');
}

// Places are numbered as the stacks first use them.
static void write_stacks(Run *run)
{
    Buffer *out = &run->page->runs;
    const Places *places = &run->input.places;
    __auto_type nodes = &run->stacks.nodes;
    uint32_t *numbers = xcalloc(places->places.count + 1, sizeof *numbers);
    uint32_t count = 0;
    json_open(out, "places", '[');
    VEC_EACH (node, nodes) {
        if (!numbers[node->frame]) {
            numbers[node->frame] = ++count;
            write_place(run, &places->places.items[node->frame]);
        }
    }
    json_close(out, ']');
    json_open(out, "stacks", '{');
    JSON_LIST(out, "callers", node, nodes, json_count,
              node->caller == NONE ? 0 : (uint64_t)(node - nodes->items) - node->caller);
    JSON_LIST(out, "places", node, nodes, json_count, numbers[node->frame] - 1);
    json_close(out, '}');
    free(numbers);
}

static void write_cells(Buffer *out, const PageStacks *stacks)
{
    json_open(out, "cells", '{');
    JSON_LIST(out, "stacks", cell, &stacks->cells, json_count, cell->stack);
    JSON_LIST(out, "threads", cell, &stacks->cells, json_count, cell->thread);
    JSON_LIST(out, "slices", cell, &stacks->cells, json_count, cell->slice);
    JSON_LIST(out, "states", cell, &stacks->cells, json_count, cell->state);
    JSON_LIST(out, "samples", cell, &stacks->cells, json_count, cell->cost.samples);
    JSON_LIST(out, "weights", cell, &stacks->cells, json_count, cell->cost.weight);
    json_close(out, '}');
}

static void write_calls(Buffer *out, const RoutineCounts *counts, bool by_source)
{
    VEC(CountedCall) sums = {0};
    Map numbers = {0};
    VEC_EACH (call, &counts->calls) {
        uint32_t caller = by_source ? call->source_caller : call->caller;
        uint32_t number = VEC_INTERN(&sums, &numbers, (uint64_t)caller << 32 | call->callee,
                                     {caller, .callee = call->callee});
        sums.items[number].count = count_add(sums.items[number].count, call->count);
        sums.items[number].is_estimate |= call->is_estimate;
    }
    json_open(out, by_source ? "sourceCalls" : "calls", '[');
    VEC_EACH (sum, &sums) {
        json_open(out, NULL, '[');
        json_index(out, NULL, sum->caller);
        json_count(out, NULL, sum->callee);
        json_count(out, NULL, sum->count);
        json_flag(out, NULL, sum->is_estimate);
        json_close(out, ']');
    }
    json_close(out, ']');
    map_deinit(&numbers);
    VEC_FREE(&sums);
}

// Gives the cut a place and a routine of its own.
static void name_the_cut(Run *run)
{
    Places *places = &run->input.places;
    VEC_EACH (node, &run->stacks.nodes)
        if (node->frame == CUT_FRAME)
            node->frame = (uint32_t)places->places.count;
    VEC_PUSH(&places->places, {.module = NONE,
                               .first_frame = (uint32_t)places->frames.count,
                               .frame_count = 1,
                               .loop = NONE});
    VEC_PUSH(&places->frames, {(uint32_t)places->routines.count, NONE, 0});
    VEC_PUSH(&places->routines, {.name = xstrdup("[rare callers]"), .module = NONE, .file = NONE});
    VEC_PUSH(
        &run->notes,
        xformat("To keep the page small, %.1f%% of the samples have [rare callers] for the end "
                "of their stack. Self costs are exact, and totals may be low. --from and --to "
                "keep more of a shorter time.",
                100 * cost_share(run->stacks.cut, run->input.selection.total)));
}

void run_write(Run *run)
{
    Buffer *out = &run->page->runs;
    run->stacks = page_stacks_of(&run->input.selection);
    if (run->stacks.cut.samples)
        name_the_cut(run);
    json_open(out, NULL, '{');
    write_threads(out, &run->input.recording);
    write_stacks(run);
    write_cells(out, &run->stacks);
    write_calls(out, &run->counts, false);
    write_calls(out, &run->counts, true);
    write_listings(run);
    write_pipelines(run);
    write_routines(run);
    json_open(out, "loops", '[');
    VEC_EACH (loop, &run->input.places.loops)
        write_loop(run, loop);
    json_close(out, ']');
    write_sources(run);
    write_facts(run);
    json_close(out, '}');
    run->page->run_count++;
}

void run_deinit(Run *run)
{
    sample_input_close(&run->input);
    string_vec_free(&run->notes);
    routine_counts_deinit(&run->counts);
    page_stacks_deinit(&run->stacks);
    VEC_FREE(&run->lines);
}

Error *page_add_recording(Page *page, const char *path)
{
    Run run = {page, "samples", .code_budget = MOST_SAMPLED_INSTRUCTIONS};
    SampleSource source = page->options->samples;
    source.path = path;
    Error *error = sample_input_open(&source, page->progress, &run.input);
    if (!error) {
        progress_step(page->progress, "finding loops");
        places_analyse(&run.input.places, NULL);
        run_write(&run);
    }
    run_deinit(&run);
    return error;
}
