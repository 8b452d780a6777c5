// Code that is built without unwind tables has its rows only in .debug_frame. So have its copies:
// in .eh_frame they would let an exception or a backtrace pass where the original's stops. Nor may
// debug information change the code, so their rows are worked out afterwards, from the spans.
#include "rewrite/emit/debug/frames.h"

#include "rewrite/emit/frames.h"
#include "rewrite/emit/runs.h"

typedef struct {
    const Output *output;
    Decoder *decoder;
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

static bool decode_new(Describer *d, uint64_t address, Range range, Insn *insn)
{
    const uint8_t *bytes = d->output->file.items + (address - d->output->bias);
    return address < range.end && decode(d->decoder, bytes, range.end - address, address, insn);
}

// Of an instruction that hone inserted.
static int32_t stack_growth(const Insn *insn)
{
    Operation does = insn->form.operation;
    if (does == DOES_PUSH || does == DOES_PUSH_FLAGS)
        return WORD_BYTES;
    if (does == DOES_POP || does == DOES_POP_FLAGS)
        return -WORD_BYTES;
    bool is_step = does == DOES_ADDRESS && insn->form.writes & reg_bit(REG_STACK);
    return is_step ? (int32_t)-insn_displacement(insn) : 0;
}

// Inserted code pops what it pushes. Where it pops more, it was entered with that much.
static int32_t pushed_on_entry(Describer *d, Range range, uint64_t address)
{
    int32_t pushed = 0;
    int32_t least = 0;
    for (Insn insn; decode_new(d, address, range, &insn); address = insn_end(&insn)) {
        pushed += stack_growth(&insn);
        least = MIN(least, pushed);
        if (!insn_continues(&insn))
            break;
    }
    return -least;
}

static void describe_inserted(Describer *d, Range range, uint64_t origin)
{
    int32_t pushed = pushed_on_entry(d, range, range.start);
    Insn insn;
    for (uint64_t at = range.start; decode_new(d, at, range, &insn); at = insn_end(&insn)) {
        put_row(d, at, origin, pushed);
        pushed = insn_continues(&insn) ? pushed + stack_growth(&insn)
                                       : pushed_on_entry(d, range, insn_end(&insn));
    }
}

// Without rows in .eh_frame nothing is inlined, so the run is a whole fragment.
static void describe_run(Describer *d, const PlacedRun *run)
{
    const Fragment *fragment = &run->image->fragments[run->kind];
    const CodeSpan *end = fragment->spans.items + fragment->spans.count;
    start_fde(d, run->range.start);
    for (const CodeSpan *span = fragment->spans.items, *next; span < end; span = next) {
        bool is_copied = span->role == ROLE_COPIED;
        next = span + 1;
        while (!is_copied && next < end && next->role != ROLE_COPIED &&
               next->origin == span->origin)
            next++;
        Range range = {fragment->code.address + span->offset,
                       fragment->code.address + (next < end ? next->offset : fragment->size)};
        uint64_t origin = span_origin(run->image, span);
        if (is_copied)
            describe_copied(d, range, origin);
        else if (program_function_at(d->output->program, origin) == run->run->function)
            describe_inserted(d, range, origin);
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
    Describer d = {output, .decoder = decoder_create()};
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
    decoder_destroy(d.decoder);
    return is_read;
}
