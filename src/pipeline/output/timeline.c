// A line for each instruction and a column for each cycle, on pages that fit a terminal.
#include "pipeline/output/output.h"

#include <inttypes.h>

enum {
    PAGE_CYCLES = 60,
    RULER_STEP = 10,
};

static char mark(const Passage *passage, uint32_t cycle)
{
    if (cycle < passage->issued || cycle > passage->retired)
        return cycle % RULER_STEP ? ' ' : '.';
    if (cycle == passage->issued)
        return 'I';
    if (cycle == passage->retired)
        return 'R';
    if (cycle < passage->started && cycle >= passage->load_started && cycle < passage->loaded)
        return 'l';
    return cycle < passage->started ? '=' : cycle < passage->finished ? 'e' : '-';
}

static void write_page(Buffer *out, const Study *study, uint32_t from, uint32_t to)
{
    const Analysis *analysis = &study->analysis;
    buffer_format(out, "\ncycle ");
    for (uint32_t cycle = from; cycle < to; cycle += RULER_STEP)
        buffer_format(out, "%-*" PRIu32, cycle + RULER_STEP < to ? RULER_STEP : 0, cycle);
    VEC_PUSH(out, '\n');
    for (size_t i = 0; i < analysis->timeline.count; i++) {
        const Passage *passage = &analysis->timeline.items[i];
        if (passage->issued >= to || passage->retired < from)
            continue;
        size_t index = i % analysis->insns.count;
        buffer_format(out, "%3zu %c ", i / analysis->insns.count + 1,
                      analysis->insns.items[index].is_critical ? '*' : ' ');
        for (uint32_t cycle = from; cycle < to; cycle++)
            VEC_PUSH(out, (uint8_t)mark(passage, cycle));
        buffer_format(out, "  %s\n", study->texts.items[index]);
    }
}

void write_pipeline_timeline(Buffer *out, const Study *study)
{
    buffer_format(out, "\nTimeline: I issued, = waiting, l loading, e executing, - done, "
                       "R retired\n");
    uint32_t end = VEC_LAST(&study->analysis.timeline).retired + 1;
    for (uint32_t from = 0; from < end; from += PAGE_CYCLES)
        write_page(out, study, from, MIN(from + PAGE_CYCLES, end));
}
