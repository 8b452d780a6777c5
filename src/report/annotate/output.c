#include "report/annotate/output.h"

#include "inspect/sources.h"
#include "os/file.h"

#include <inttypes.h>
#include <stdio.h>

enum {
    LONGEST_COLD_RUN = 24,
    CONTEXT_ROWS = 4,
    TAB_WIDTH = 8,
    MAX_LOOP_BARS = 6,
    INSTRUCTION_WIDTH = 44,
};

typedef struct {
    const Places *places;
    const Annotation *annotation;
    const Routine *routine;
    const ListingStyle *style;
    Cost whole;
    StringVec *warnings;
    uint32_t file;  // that `text` holds
    SourceText text;
} Listing;

static Listing listing_of(const Annotator *annotator, const Annotation *annotation,
                          const ListingStyle *style, StringVec *warnings)
{
    const Places *places = annotator->places;
    const Routine *routine = &places->routines.items[annotation->routine];
    const char *module = places_module_path(places, routine->module);
    if (!annotation->instructions.count && !annotation->lines.count)
        VEC_PUSH(warnings, xformat("%s: the code of %s cannot be read; 'hone report --by address' "
                                   "lists its samples",
                                   module, routine->name));
    else if (style->has_source && !annotation->lines.count)
        VEC_PUSH(warnings, xformat("%s: has no source lines for %s; build it with -g, or install "
                                   "its debug package",
                                   module, routine->name));
    return (Listing){places,   annotation,  routine, style, annotator->functions.selection->total,
                     warnings, .file = NONE};
}

static const char *text_of(Listing *listing, const AnnotatedLine *line)
{
    if (line->file != listing->file) {
        const char *path = places_file(listing->places, line->file);
        source_text_deinit(&listing->text);
        listing->text = source_text_read(
            listing->style->folders, path,
            places_module_path(listing->places, listing->routine->module), listing->warnings);
        listing->file = line->file;
        if (!listing->text.path)
            VEC_PUSH(listing->warnings,
                     xformat("%s: not found; name its folder with --source-dir", path));
    }
    return source_text_line(&listing->text, line->line);
}

// Clears the flags in the middle of each long run that has no samples.
static void hide_cold_runs(const ListingStyle *style, bool *is_shown, size_t count)
{
    for (size_t first = 0, end = 0; first < count; first = end + 1) {
        for (end = first; end < count && !is_shown[end];)
            end++;
        bool is_short = style->is_whole || end - first <= LONGEST_COLD_RUN;
        for (size_t i = first; i < end; i++)
            is_shown[i] = is_short || i < first + CONTEXT_ROWS || i + CONTEXT_ROWS >= end;
    }
}

static void write_gap(Buffer *out, const bool *is_shown, size_t index)
{
    if (is_shown[index - 1])
        buffer_format(out, "%16s...\n", "");
}

static void write_shares(Buffer *out, const Listing *listing, ItemCost cost)
{
    const Cost costs[] = {cost.self, cost.total};
    for (size_t i = 0; i < COUNT_OF(costs); i++) {
        if (costs[i].samples)
            buffer_format(out, "%5.1f%%  ", 100 * cost_share(costs[i], listing->whole));
        else
            buffer_fill(out, ' ', strlen("100.0%  "));
    }
}

static void write_expanded(Buffer *out, const char *text)
{
    Buffer line = {0};
    for (; *text; text++) {
        if (*text == '\t')
            buffer_fill(&line, ' ', TAB_WIDTH - line.count % TAB_WIDTH);
        else
            VEC_PUSH(&line, (uint8_t)*text);
    }
    write_printable(out, buffer_text(&line));
    VEC_FREE(&line);
}

static void write_source(Buffer *out, Listing *listing)
{
    size_t count = listing->annotation->lines.count;
    const AnnotatedLine *lines = listing->annotation->lines.items;
    bool *is_shown = xcalloc(count + 1, sizeof *is_shown);
    for (size_t i = 0; i < count; i++)
        is_shown[i] = lines[i].cost.total.samples;
    hide_cold_runs(listing->style, is_shown, count);
    for (size_t i = 0; i < count; i++) {
        const char *text = text_of(listing, &lines[i]);
        if (i == 0 || lines[i].file != lines[i - 1].file) {
            buffer_format(out, "\n  self   total   line  ");
            write_printable(out, places_file(listing->places, lines[i].file));
            buffer_format(out, "%s\n", listing->text.is_edited ? " " EDITED_MARK : "");
        }
        if (text && !is_shown[i])
            write_gap(out, is_shown, i);
        if (!is_shown[i] || (!text && !lines[i].cost.total.samples))
            continue;
        write_shares(out, listing, lines[i].cost);
        buffer_format(out, "%5" PRIu32 "%s", lines[i].line, text && *text ? "  " : "");
        write_expanded(out, text ? text : "");
        VEC_PUSH(out, '\n');
    }
    free(is_shown);
}

static void write_position(Buffer *out, const Listing *listing, uint32_t file, uint32_t line)
{
    write_printable(out, path_name(places_file(listing->places, file)));
    buffer_format(out, ":%" PRIu32, line);
}

static void write_bars(Buffer *out, uint32_t depth)
{
    for (uint32_t i = 0; i < MIN(depth, MAX_LOOP_BARS); i++)
        buffer_format(out, "│ ");
}

// Announces the loops that begin with this instruction, the outermost first.
static void write_loop_heads(Buffer *out, const Listing *listing, uint32_t index,
                             bool *is_announced)
{
    const AnnotatedLoop *loops = listing->annotation->loops.items;
    U32Vec fresh = {0};
    for (; index != NONE && !is_announced[index]; index = loops[index].loop.parent)
        VEC_PUSH(&fresh, index);
    while (fresh.count) {
        is_announced[VEC_LAST(&fresh)] = true;
        const AnnotatedLoop *loop = &loops[VEC_POP(&fresh)];
        write_shares(out, listing, loop->cost);
        buffer_fill(out, ' ', strlen("12345678  "));
        write_bars(out, loop->loop.depth - 1);
        buffer_format(out, "┌ loop at ");
        if (loop->loop.file != NONE)
            write_position(out, listing, loop->loop.file, loop->loop.line);
        else
            buffer_format(out, "0x%" PRIx64, loop->loop.address);
        VEC_PUSH(out, '\n');
    }
    VEC_FREE(&fresh);
}

static void write_instruction(Buffer *out, const Listing *listing,
                              const AnnotatedInstruction *instruction, bool shows_line)
{
    uint32_t loop = instruction->loop;
    uint32_t depth = loop == NONE ? 0 : listing->annotation->loops.items[loop].loop.depth;
    write_shares(out, listing, instruction->cost);
    buffer_format(out, "%8" PRIx64 "  ", instruction->address);
    write_bars(out, depth);
    write_printable(out, instruction->text);
    if (shows_line && instruction->file != NONE && instruction->line) {
        size_t width = 2 * MIN(depth, MAX_LOOP_BARS) + strlen(instruction->text);
        buffer_fill(out, ' ', 2 + INSTRUCTION_WIDTH - MIN(width, INSTRUCTION_WIDTH));
        write_position(out, listing, instruction->file, instruction->line);
    }
    VEC_PUSH(out, '\n');
}

static void write_instructions(Buffer *out, const Listing *listing)
{
    const Annotation *annotation = listing->annotation;
    size_t count = annotation->instructions.count;
    const AnnotatedInstruction *all = annotation->instructions.items;
    bool *is_announced = xcalloc(annotation->loops.count + 1, sizeof *is_announced);
    bool *is_shown = xcalloc(count + 1, sizeof *is_shown);
    for (size_t i = 0; i < count; i++)
        is_shown[i] = all[i].cost.total.samples;
    hide_cold_runs(listing->style, is_shown, count);
    const AnnotatedInstruction *last = NULL;
    for (size_t i = 0; i < count; i++) {
        if (!is_shown[i]) {
            write_gap(out, is_shown, i);
            continue;
        }
        if (!last || all[i].host != last->host) {
            buffer_format(out, "\n  self   total   address  %s",
                          all[i].host == annotation->routine ? "" : "inlined into ");
            write_printable(out, listing->places->routines.items[all[i].host].name);
            VEC_PUSH(out, '\n');
        }
        write_loop_heads(out, listing, all[i].loop, is_announced);
        write_instruction(out, listing, &all[i],
                          !last || last->file != all[i].file || last->line != all[i].line);
        last = &all[i];
    }
    free(is_shown);
    free(is_announced);
}

static void write_title(Buffer *out, const Listing *listing)
{
    ItemCost cost = listing->annotation->cost;
    write_printable(out, listing->routine->name);
    buffer_format(out, "\nin ");
    write_printable(out, path_name(places_module_path(listing->places, listing->routine->module)));
    buffer_format(out, ": self %.1f%% ±%.1f, total %.1f%% ±%.1f of ",
                  100 * cost_share(cost.self, listing->whole),
                  100 * cost_margin(cost.self, listing->whole),
                  100 * cost_share(cost.total, listing->whole),
                  100 * cost_margin(cost.total, listing->whole));
    write_count(out, listing->whole.samples);
    buffer_format(out, " samples");
    char *waits = cost_waits_text(cost.total);
    if (waits)
        buffer_format(out, "; %.1f%% of its total waits (%s)",
                      100.0 * (double)cost.total.waiting / (double)cost.total.samples, waits);
    VEC_PUSH(out, '\n');
    free(waits);
}

void write_annotation(Buffer *out, const Annotator *annotator, const Annotation *annotation,
                      const ListingStyle *style, StringVec *warnings)
{
    Listing listing = listing_of(annotator, annotation, style, warnings);
    write_title(out, &listing);
    if (style->has_source)
        write_source(out, &listing);
    if (style->has_instructions)
        write_instructions(out, &listing);
    source_text_deinit(&listing.text);
}

typedef struct {
    const char *kind, *text;
    uint64_t address;  // or 0
    uint32_t file, line, depth;
    ItemCost cost;
} Row;

static void add_row(Table *table, const Listing *listing, Row row)
{
    char address[sizeof "0x" + 16];
    snprintf(address, sizeof address, "0x%" PRIx64, row.address);
    const char *module = places_module_path(listing->places, listing->routine->module);
    table_put_text(table, "kind", NULL, row.kind);
    table_put_text(table, "name", NULL, listing->routine->name);
    table_put_text(table, "module", NULL, path_name(module));
    table_put(table, "self", NULL, CELL_COUNT, (Cell){.number = row.cost.self.samples});
    table_put(table, "total", NULL, CELL_COUNT, (Cell){.number = row.cost.total.samples});
    table_put(table, "self_share", NULL, CELL_SHARE,
              (Cell){.real = cost_share(row.cost.self, listing->whole)});
    table_put(table, "total_share", NULL, CELL_SHARE,
              (Cell){.real = cost_share(row.cost.total, listing->whole)});
    table_put_text(table, "file", NULL, places_file(listing->places, row.file));
    table_put_count(table, "line", NULL, row.line ? row.line : NO_NUMBER);
    table_put_text(table, "address", NULL, row.address ? address : NULL);
    table_put_count(table, "depth", NULL, row.address ? row.depth : NO_NUMBER);
    table_put_text(table, "text", NULL, row.text);
    table_put(table, "source_edited", NULL, CELL_FLAG,
              (Cell){.number = !row.address && listing->text.is_edited});
    if (listing->places->recording->is_wall)
        table_put_count(table, "waiting", NULL, row.cost.total.waiting);
    table_end_row(table);
}

static void add_code_rows(Table *table, const Listing *listing)
{
    const Annotation *annotation = listing->annotation;
    const AnnotatedLoop *loops = annotation->loops.items;
    bool *is_met = xcalloc(annotation->loops.count + 1, sizeof *is_met);
    VEC_EACH (at, &annotation->instructions) {
        uint32_t depth = at->loop == NONE ? 0 : loops[at->loop].loop.depth;
        for (uint32_t loop = at->loop; loop != NONE && !is_met[loop];
             loop = loops[loop].loop.parent)
            is_met[loop] = true;
        add_row(table, listing,
                (Row){"instruction", at->text, at->address, at->file, at->line, depth, at->cost});
    }
    VEC_EACH (at, &annotation->loops)
        if (is_met[at - loops])
            add_row(table, listing,
                    (Row){"loop", NULL, at->loop.address, at->loop.file, at->loop.line,
                          at->loop.depth, at->cost});
    free(is_met);
}

void add_annotation_rows(Table *table, const Annotator *annotator, const Annotation *annotation,
                         const ListingStyle *style, StringVec *warnings)
{
    Listing listing = listing_of(annotator, annotation, style, warnings);
    for (size_t i = 0; style->has_source && i < annotation->lines.count; i++) {
        const AnnotatedLine *at = &annotation->lines.items[i];
        add_row(table, &listing,
                (Row){"line", text_of(&listing, at), 0, at->file, at->line, 0, at->cost});
    }
    if (style->has_instructions)
        add_code_rows(table, &listing);
    source_text_deinit(&listing.text);
}
