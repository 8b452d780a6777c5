#include "pipeline/output/output.h"
#include "text/table.h"

#include "os/file.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

enum {
    PORTS_IN_A_LINE = 7,
};

// Less than this prints as 0.00.
static const double VISIBLE = 0.005;

// Such as "alu0/3 br": a port of the same kind as the one before has only its number.
static void write_port_names(Buffer *out, const Core *core, PortSet ports, const char *between)
{
    const char *previous = "";
    for (PortSet left = ports; left; left &= left - 1) {
        const char *name = core->port_names[__builtin_ctz(left)];
        size_t letters = strcspn(name, "0123456789");
        if (name[letters] && strncmp(name, previous, letters) == 0)
            buffer_format(out, "/%s", name + letters);
        else
            buffer_format(out, "%s%s", *previous ? between : "", name);
        previous = name;
    }
}

char *describe_bottleneck(const Analysis *analysis)
{
    static const char *const phrases[LIMIT_COUNT] = {
        [LIMIT_UNKNOWN] = "unknown",
        [LIMIT_CHAIN] = "a dependency chain",
        [LIMIT_ISSUE] = "the issue width",
        [LIMIT_FRONT_END] = "the front end",
        [LIMIT_WINDOW] = "the out-of-order window",
    };
    if (analysis->limit != LIMIT_PORT)
        return xstrdup(phrases[analysis->limit]);
    PortSet ports = analysis->busiest_ports;
    Buffer text = {0};
    buffer_format(&text, "%s%s ", ports & ~analysis->core->units ? "port" : "unit",
                  ports & (ports - 1) ? "s" : "");
    write_port_names(&text, analysis->core, ports, ", ");
    VEC_PUSH(&text, 0);
    return (char *)text.items;
}

StringVec pipeline_notes(const Study *study)
{
    StringVec notes = {0};
    if (study->failure)
        VEC_PUSH(&notes, xformat("Not analysed: %s.", study->failure->message));
    else if (study->loop_blocks > study->blocks.count)
        VEC_PUSH(&notes, xformat("This is one way around the loop, through %zu of its %zu blocks; "
                                 "`hone pipeline --block` chooses another.",
                                 study->blocks.count, study->loop_blocks));
    if (study->analysis.calls)
        VEC_PUSH(&notes, xstrdup("The time spent in the functions that it calls is not counted."));
    for (size_t i = 0; i < study->analysis.insns.count; i++) {
        const InsnCost *cost = &study->analysis.insns.items[i];
        if (cost->unknown)
            VEC_PUSH(&notes, xformat("Unknown instruction `%s` at 0x%" PRIx64 ": %s.",
                                     study->texts.items[i], cost->insn.address, cost->unknown));
        if (cost->straddles)
            VEC_PUSH(&notes,
                     xformat("The branch at 0x%" PRIx64 " is on a %d-byte boundary, so this "
                             "CPU decodes the loop again each time.",
                             cost->insn.address, study->analysis.core->branch_boundary));
        if (cost->store_stalls)
            VEC_PUSH(&notes, xformat("The load at 0x%" PRIx64 " stalls: the store at 0x%" PRIx64
                                     " holds only a part of what it reads.",
                                     cost->insn.address,
                                     study->analysis.insns.items[cost->store].insn.address));
    }
    return notes;
}

static char *place_of(const Study *study)
{
    const HoneSource *source = study->source;
    return source ? xformat("%s:%" PRIu32, path_name(source->file), source->line) : NULL;
}

void write_pipeline_summary(Buffer *out, const Studies *studies)
{
    static const Column columns[] = {
        {NULL, "address", CELL_ADDRESS}, {NULL, "insns", CELL_COUNT}, {NULL, "cycles", CELL_REAL},
        {NULL, "limited by", CELL_TEXT}, {NULL, "source", CELL_TEXT}, {NULL, "function", CELL_TEXT},
    };
    Table table = table_of(columns, COUNT_OF(columns));
    VEC_EACH (study, studies) {
        char *limit = describe_bottleneck(&study->analysis);
        char *text = xformat("%s%s", limit, study->analysis.calls ? " (plus calls)" : "");
        char *place = place_of(study);
        table_add_row(&table, (Cell[]){{.number = study->address},
                                       {.number = study->analysis.insns.count},
                                       {.real = study->analysis.cycles},
                                       {.text = text},
                                       {.text = place},
                                       {.text = study->function}});
        free(limit);
        free(text);
        free(place);
    }
    table_write_text(&table, out);
    table_deinit(&table);
}

static void write_heading(Buffer *out, const Study *study)
{
    const Analysis *analysis = &study->analysis;
    buffer_format(out, "%s at 0x%" PRIx64 " in ",
                  study->loop_blocks        ? "Loop"
                  : study->blocks.count > 1 ? "Blocks"
                                            : "Block",
                  study->address);
    write_printable(out, study->function);
    char *place = place_of(study);
    if (place) {
        buffer_format(out, ", ");
        write_printable(out, place);
    }
    free(place);
    char *limit = describe_bottleneck(analysis);
    if (isnan(analysis->cycles))
        buffer_format(out, "\nNo estimate for %s.\n", analysis->core->name);
    else
        buffer_format(out, "\n%s%.2f cycles per iteration on %s, limited by %s.\n",
                      analysis->calls ? "At least " : "", analysis->cycles, analysis->core->name,
                      limit);
    free(limit);
    StringVec notes = pipeline_notes(study);
    VEC_EACH (note, &notes) {
        write_printable(out, *note);
        VEC_PUSH(out, '\n');
    }
    string_vec_free(&notes);
}

static void write_bounds(Buffer *out, const Analysis *analysis)
{
    const double *bounds = analysis->bounds;
    buffer_format(out, "\nCycles that each limit alone would take:\n");
    buffer_format(out, "  front end        %7.2f\n", bounds[LIMIT_FRONT_END]);
    buffer_format(out, "  issue width      %7.2f  %u slots, %u a cycle\n", bounds[LIMIT_ISSUE],
                  analysis->slots, analysis->core->issue_width);
    buffer_format(out, "  ports            %7.2f%s", bounds[LIMIT_PORT],
                  analysis->busiest_ports ? "  " : "");
    write_port_names(out, analysis->core, analysis->busiest_ports, ", ");
    buffer_format(out, "\n  dependency chain %7.2f\n", bounds[LIMIT_CHAIN]);
}

// The caller frees it.
static char *uses_text(const Core *core, const InsnCost *cost)
{
    Buffer text = {0};
    VEC_EACH (use, &cost->uses) {
        buffer_fill(&text, ' ', text.count > 0);
        write_port_names(&text, core, use->ports, "/");
        if (use->cycles != 1)
            buffer_format(&text, "*%.3g", use->cycles);
    }
    VEC_PUSH(&text, 0);
    return (char *)text.items;
}

static void write_pressure(Buffer *out, const Analysis *analysis)
{
    buffer_format(out, "\nCycles that each port is busy:");
    for (unsigned port = 0, shown = 0; port < MAX_PORTS; port++)
        if (analysis->ports.cycles[port] >= VISIBLE)
            buffer_format(out, "%s%8s %5.2f", shown++ % PORTS_IN_A_LINE ? "" : "\n",
                          analysis->core->port_names[port], analysis->ports.cycles[port]);
    VEC_PUSH(out, '\n');
}

static int address_width(const Analysis *analysis)
{
    int width = (int)strlen("address");
    VEC_EACH (cost, &analysis->insns)
        width = MAX(width, snprintf(NULL, 0, "0x%" PRIx64, cost->insn.address));
    return width;
}

static void write_instructions(Buffer *out, const Study *study)
{
    static const Column columns[] = {
        {NULL, "", CELL_TEXT},       {NULL, "address", CELL_ADDRESS},
        {NULL, "slots", CELL_COUNT}, {NULL, "latency", CELL_TEXT},
        {NULL, "ports", CELL_TEXT},  {NULL, "instruction", CELL_TEXT},
    };
    Table table = table_of(columns, COUNT_OF(columns));
    for (size_t i = 0; i < study->analysis.insns.count; i++) {
        const InsnCost *cost = &study->analysis.insns.items[i];
        char *latency = cost->loads && cost->latency
                            ? xformat("%u+%u", cost->load_latency, cost->latency)
                            : xformat("%u", cost->load_latency + cost->latency);
        char *uses = uses_text(study->analysis.core, cost);
        table_add_row(&table, (Cell[]){{.text = cost->is_critical ? "*" : ""},
                                       {.number = cost->insn.address},
                                       {.number = cost->slots},
                                       {.text = latency},
                                       {.text = uses},
                                       {.text = study->texts.items[i]}});
        free(latency);
        free(uses);
    }
    VEC_PUSH(out, '\n');
    table_write_text(&table, out);
    table_deinit(&table);
}

static void write_chain(Buffer *out, const Study *study)
{
    const Analysis *analysis = &study->analysis;
    const CriticalChain *chain = &analysis->chain;
    if (!chain->links.count) {
        buffer_format(out, "\nNo iteration waits for an earlier one.\n");
        return;
    }
    buffer_format(out, "\nCritical chain (*): %" PRIu32 " cycle%s", chain->latency,
                  chain->latency == 1 ? "" : "s");
    if (chain->iterations > 1)
        buffer_format(out, " over %" PRIu32 " iterations", chain->iterations);
    VEC_PUSH(out, '\n');
    int width = address_width(analysis);
    VEC_EACH (link, &chain->links)
        buffer_format(out, "  %#*" PRIx64 " %5" PRIu32 "  %s%s\n", width,
                      analysis->insns.items[link->step].insn.address, link->latency,
                      study->texts.items[link->step],
                      link->through_memory ? "  (then through memory)" : "");
}

void write_pipeline_study(Buffer *out, const Study *study)
{
    write_heading(out, study);
    if (isnan(study->analysis.cycles))
        return;
    write_bounds(out, &study->analysis);
    write_instructions(out, study);
    write_pressure(out, &study->analysis);
    write_chain(out, study);
    if (study->analysis.timeline.count)
        write_pipeline_timeline(out, study);
}
