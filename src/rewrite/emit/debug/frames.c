// Code that is built without unwind tables has its rows only in .debug_frame. So have its copies:
// in .eh_frame they would let an exception or a backtrace pass where the original's stops. Nor may
// debug information change the code, so their rows are worked out afterwards, from the spans.
#include "rewrite/emit/debug/frames.h"

#include "rewrite/emit/frames.h"
#include "rewrite/emit/runs.h"

typedef struct {
    const Output *output;
    EhFrame old;
    CfiTable rows;  // of the function at hand, by address
    // The FDE that is being made.
    Buffer cfi;
    CfiRow row;
    uint64_t row_start;
} Describer;

static bool read_rows(Describer *d, const Function *function)
{
    cfi_table_clear(&d->rows);
    EACH_PART (part, d->output->program, function) {
        const Fde *fde = eh_frame_find(&d->old, part->start);
        if (!fde || !cfi_add_fde(&d->rows, &d->old, fde))
            return false;
    }
    return true;
}

static void start_fde(Describer *d, uint64_t address)
{
    d->cfi.count = 0;
    d->row_start = address;
    d->row = entry_row();
}

// From `address` on, the state is the original's at `origin`, with `pushed` more on the stack.
static void put_row(Describer *d, uint64_t address, uint64_t origin, int32_t pushed)
{
    size_t after = VEC_LOWER_BOUND(&d->rows.starts, origin + 1);
    if (after == 0)
        return;
    CfiRow row = d->rows.rows.items[d->rows.starts.items[after - 1].row];
    if ((pushed && !cfi_shift_stack(&row, pushed)) || cfi_row_equal(&row, &d->row))
        return;
    const CfiRow initial = entry_row();
    cfi_encode_advance(&d->cfi, (uint32_t)(address - d->row_start));
    cfi_encode_change(&d->cfi, &initial, &d->row, &row);
    d->row_start = address;
    d->row = row;
}

static void describe_copied(Describer *d, Range range, uint64_t origin)
{
    put_row(d, range.start, origin, 0);
    for (size_t i = VEC_LOWER_BOUND(&d->rows.starts, origin + 1); i < d->rows.starts.count; i++) {
        uint64_t within = d->rows.starts.items[i].address - origin;
        if (within >= range.end - range.start)
            break;
        put_row(d, range.start + within, origin + within, 0);
    }
}

// Without rows in .eh_frame nothing is inlined, so the run is a whole fragment.
static void describe_run(Describer *d, const PlacedRun *run)
{
    const Fragment *fragment = &run->image->fragments[run->kind];
    start_fde(d, run->range.start);
    VEC_EACH (span, &fragment->spans) {
        Range range = {fragment->code.address + span->offset,
                       fragment->code.address +
                           (span == &VEC_LAST(&fragment->spans) ? fragment->size : span[1].offset)};
        uint64_t origin = span_origin(run->image, span);
        if (span->role == ROLE_COPIED)
            describe_copied(d, range, origin);
        else if (program_function_at(d->output->program, origin) == run->run->function)
            put_row(d, range.start, origin, span->pushed);
    }
}

static void add_function(Describer *d, const Function *function, PlacedRuns runs,
                         FrameWriter *writer)
{
    if (runs.count == 0 || !read_rows(d, function))
        return;
    VEC_EACH (run, &runs) {
        if (!run->run->cie)
            describe_run(d, run);
        frames_add_debug(writer, run->range, run->run->cie ? &run->run->cfi : &d->cfi);
    }
}

static void add_island(Describer *d, const EntryPatch *patch, FrameWriter *writer)
{
    if (!patch->island || !read_rows(d, patch->image->function))
        return;
    start_fde(d, patch->island);
    put_row(d, patch->island, patch->address, 0);
    frames_add_debug(writer, (Range){patch->island, patch->island + JUMP_BYTES}, &d->cfi);
}

bool extend_debug_frame(const Output *output, Cursor old, Buffer *out)
{
    Describer d = {.output = output};
    bool is_read = old.size <= INT32_MAX && debug_frame_read_all(old, &d.old);
    if (is_read) {
        FrameWriter writer = {0};
        buffer_bytes(&writer.bytes, d.old.bytes.data, d.old.bytes.size);
        PlacedRuns runs = {0};
        list_runs(output, &runs);
        VEC_EACH (function, &output->program->functions)
            add_function(&d, function, runs_of(&runs, function->address), &writer);
        VEC_EACH (patch, &output->patches)
            add_island(&d, patch, &writer);
        buffer_bytes(out, writer.bytes.items, writer.bytes.count);
        VEC_FREE(&runs);
        frames_deinit(&writer);
    }
    VEC_FREE(&d.cfi);
    cfi_table_deinit(&d.rows);
    eh_frame_deinit(&d.old);
    return is_read;
}
