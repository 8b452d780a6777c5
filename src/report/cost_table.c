#include "report/cost_table.h"

#include "inspect/sources.h"
#include "text/name_parts.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

static void write_position(Buffer *out, const Places *places, const Item *item)
{
    buffer_format(out, "%s:%" PRIu32, path_name(places_file(places, item->file)), item->line);
}

static void write_label(Buffer *out, const Items *items, const Item *item, const TableStyle *style)
{
    const Places *places = items->places;
    bool has_line = item->file != NONE && item->line && item->kind != BY_FUNCTION;
    if (item->kind == BY_LOOP)
        buffer_format(out, "loop at ");
    if (has_line)
        write_position(out, places, item);
    else if (item->kind == BY_LOOP)
        buffer_format(out, "0x%" PRIx64, item_address(items, item));
    if (has_line || item->kind == BY_LOOP)
        buffer_format(out, " in ");
    char *name = (style->has_full_names ? xstrdup : short_name)(item_name(items, item));
    buffer_format(out, "%s", name);
    free(name);
    if (item->kind == BY_FUNCTION && item->file != NONE && item->line && !style->joins_namesakes &&
        places->routines.items[item->routine].has_namesake) {
        buffer_format(out, " at ");
        write_position(out, places, item);
    }
    if (item->routine != NONE && places->routines.items[item->routine].is_inlined)
        buffer_format(out, " (inlined)");
    if (item->kind == BY_THREAD)
        buffer_format(out, " [%" PRIu32 "]", places->recording->threads.items[item->subject].tid);
    if (item->kind == BY_PROCESS)
        buffer_format(out, " [%" PRIu32 "]", places->recording->processes.items[item->subject].pid);
}

static void put_label(Table *table, const Items *items, const Item *item, const Buffer *guide,
                      const TableStyle *style)
{
    Buffer label = {0};
    if (guide)
        buffer_bytes(&label, guide->items, guide->count);
    write_label(&label, items, item, style);
    table_put_text(table, NULL, grouping_names[items->by == BY_ADDRESS ? BY_LINE : items->by],
                   buffer_text(&label));
    VEC_FREE(&label);
}

static void put_ids(Table *table, const Items *items, const Item *item)
{
    const Recording *recording = items->places->recording;
    const RecordedThread *thread =
        item->kind == BY_THREAD ? &recording->threads.items[item->subject] : NULL;
    uint64_t pid = NO_NUMBER;
    if (thread || item->kind == BY_PROCESS)
        pid = recording->processes.items[thread ? thread->process : item->subject].pid;
    table_put_count(table, "pid", NULL, pid);
    if (items->by == BY_THREAD)
        table_put_count(table, "tid", NULL, thread ? thread->tid : NO_NUMBER);
}

static void put_code(Table *table, const Items *items, const Item *item)
{
    const Places *places = items->places;
    char address[sizeof "0x" + 16];
    snprintf(address, sizeof address, "0x%" PRIx64, item_address(items, item));
    if (items->by != BY_LINE)
        table_put_text(table, "address", items->by == BY_ADDRESS ? "address" : NULL,
                       item_address(items, item) ? address : NULL);
    if (items->by == BY_ADDRESS)
        table_put_text(table, "instruction", NULL, places->places.items[item->subject].instruction);
    table_put_text(table, "file", NULL, places_file(places, item->file));
    table_put_count(table, "line", NULL, item->line ? item->line : NO_NUMBER);
    table_put(table, "inlined", NULL, CELL_FLAG,
              (Cell){.number = places->routines.items[item->routine].is_inlined});
}

static void put_instruction(Table *table, const Places *places, const Item *item)
{
    const char *text = places->places.items[item->subject].instruction;
    char *brief = xformat("%.*s", text ? (int)strcspn(text, "<") : 1, text ? text : "-");
    table_put_text(table, NULL, "instruction", brief);
    free(brief);
}

static void put_nothing(Table *table)
{
    table_put(table, "address", NULL, CELL_TEXT, (Cell){0});
    table_put(table, "file", NULL, CELL_TEXT, (Cell){0});
    table_put_count(table, "line", NULL, NO_NUMBER);
    table_put(table, "inlined", NULL, CELL_FLAG, (Cell){0});
}

void put_item(Table *table, const Items *items, const Item *item, const Buffer *guide,
              const TableStyle *style)
{
    const char *path = places_module_path(items->places, item->module);
    bool shows_module = items->by != BY_MODULE && (guide || !items->roots.count);
    table_put_text(table, "name", NULL, item_name(items, item));
    table_put_text(table, "module", shows_module ? "module" : NULL, path ? path_name(path) : NULL);
    table_put_text(table, "path", NULL, path);
    if (items->roots.count && items->by != BY_STATE)
        put_ids(table, items, item);
    if (item->routine != NONE)
        put_code(table, items, item);
    else if (items->roots.count && guide)
        put_nothing(table);
    if (items->by == BY_ADDRESS)
        put_instruction(table, items->places, item);
    if (!style->json)
        put_label(table, items, item, guide, style);
}

static void put_share(Table *table, const Selection *selection, Cost cost, bool is_self,
                      bool shows_margin)
{
    table_put(table, is_self ? "self_share" : "total_share", is_self ? "self" : "total", CELL_SHARE,
              (Cell){.real = cost_share(cost, selection->total)});
    table_put(table, is_self ? "self_error" : "total_error", shows_margin ? "" : NULL, CELL_MARGIN,
              (Cell){.real = cost_margin(cost, selection->total)});
}

static void put_costs(Table *table, const Selection *selection, const CostRow *row, bool is_tree)
{
    if (is_tree)
        put_share(table, selection, row->total, false, true);
    put_share(table, selection, row->self, true, !is_tree);
    if (!is_tree)
        put_share(table, selection, row->total, false, true);
    table_put(table, "self", is_tree ? NULL : "samples", CELL_COUNT,
              (Cell){.number = row->self.samples});
    table_put(table, "total", is_tree ? "samples" : NULL, CELL_COUNT,
              (Cell){.number = row->total.samples});
    table_put(table, "self_weight", NULL, CELL_COUNT, (Cell){.number = row->self.weight});
    table_put(table, "total_weight", NULL, CELL_COUNT, (Cell){.number = row->total.weight});
    if (!selection->recording->is_wall)
        return;
    Cost waiting = {row->total.waiting, .weight = 0};
    char *waits = cost_waits_text(row->total);
    table_put_count(table, "waiting", NULL, row->total.waiting);
    table_put_count(table, "self_waiting", NULL, row->self.waiting);
    table_put(table, "waiting_share", "waiting", CELL_SHARE,
              (Cell){.real = cost_share(waiting, (Cost){.samples = selection->total.samples})});
    table_put_text(table, "waits_in", "in", waits);
    free(waits);
}

static void put_calls(Table *table, const Selection *selection, const CostRow *row, bool is_partial)
{
    bool is_known = !is_partial && row->calls != NO_NUMBER && row->calls && row->total.samples;
    table_put_count(table, "calls", "calls", row->calls);
    table_put(table, "calls_estimated", NULL, CELL_FLAG,
              (Cell){.number = row->calls_are_estimated});
    table_put_text(table, NULL, "", row->calls_are_estimated ? "~" : "");
    table_put(table, "per_call", "per call",
              selection_event(selection)->is_time ? CELL_TIME : CELL_REAL,
              (Cell){.real = is_known ? (double)row->total.weight / (double)row->calls : NAN});
}

typedef struct {
    SourceText text;
    bool was_read;
} CachedSource;

// NULL if the item has no line of source.
static const SourceText *source_of(const Places *places, const TableStyle *style,
                                   CachedSource *cache, const Item *item)
{
    if (item->file == NONE || item->kind == BY_FUNCTION)
        return NULL;
    CachedSource *cached = &cache[item->file];
    if (!cached->was_read)
        *cached = (CachedSource){source_text_read(style->folders, places_file(places, item->file),
                                                  places_module_path(places, item->module),
                                                  style->warnings),
                                 true};
    return &cached->text;
}

static void put_source(Table *table, const SourceText *text, uint32_t number, bool is_shown)
{
    const char *line = text ? source_text_line(text, number) : NULL;
    char *spaced = without_tabs(line ? line : "");
    char *marked = xformat("%s%s", line && text->is_edited ? EDITED_MARK " " : "", spaced);
    table_put_text(table, "source", NULL, line ? line + strspn(line, " \t") : NULL);
    table_put(table, "source_edited", NULL, CELL_FLAG, (Cell){.number = line && text->is_edited});
    table_put_text(table, NULL, is_shown ? "source" : NULL, marked);
    free(marked);
    free(spaced);
}

// A column after long names would be out of sight.
static bool has_room_for_source(const Items *items, const CostRows *rows)
{
    VEC_EACH (row, rows)
        if (strlen(item_name(items, &row->item)) > 40)
            return false;
    return true;
}

void put_nesting(Table *table, const CostRow *row, const Guides *guides, const TableStyle *style)
{
    if (style->is_tree)
        table_put_text(table, "kind", NULL, grouping_names[row->item.kind]);
    if (row->depth)
        table_put(table, "depth", guides->is_compact ? "depth" : NULL, CELL_COUNT,
                  (Cell){.number = row->depth});
    if (style->is_nested)
        table_put_count(table, "parent", NULL, row->parent == NONE ? NO_NUMBER : row->parent);
}

Table cost_table(const Breakdown *breakdown, const CostRows *rows, const TableStyle *style)
{
    const Items *items = &breakdown->items;
    const Places *places = items->places;
    CachedSource *cache = xcalloc(places->files.count + 1, sizeof *cache);
    bool shows_source = !style->is_tree && places->files.count && has_room_for_source(items, rows);
    Table table = {.outlet = style->json};
    Guides guides = guides_of(rows);
    Buffer guide = {0};
    VEC_EACH (row, rows) {
        guide.count = 0;
        if (style->is_nested && !style->json)
            write_guide(&guide, &guides, (uint32_t)(row - rows->items));
        put_costs(&table, breakdown->selection, row, style->is_tree);
        if (style->has_calls)
            put_calls(&table, breakdown->selection, row, style->is_partial);
        put_nesting(&table, row, &guides, style);
        put_item(&table, items, &row->item, style->is_nested ? &guide : NULL, style);
        if (items->by == BY_LINE || items->by == BY_LOOP)
            put_source(&table, source_of(places, style, cache, &row->item), row->item.line,
                       shows_source);
        table_end_row(&table);
    }
    for (size_t i = 0; i < places->files.count; i++)
        source_text_deinit(&cache[i].text);
    free(cache);
    VEC_FREE(&guide);
    guides_deinit(&guides);
    return table;
}

void add_selection_figures(Table *table, const Selection *selection)
{
    const RecordedEvent *event = selection_event(selection);
    table_add_figure(table, "event", CELL_TEXT, (Cell){.text = event->name});
    table_add_figure(table, "samples", CELL_COUNT, (Cell){.number = selection->total.samples});
    table_add_figure(table, "weight", CELL_COUNT, (Cell){.number = selection->total.weight});
    table_add_figure(table, "weight_is_time", CELL_FLAG, (Cell){.number = event->is_time});
    table_add_figure(table, "lost", CELL_COUNT, (Cell){.number = selection->recording->lost});
    table_add_figure(table, "cut", CELL_COUNT, (Cell){.number = selection->recording->cut});
    if (!selection->recording->is_wall)
        return;
    table_add_figure(table, "waiting", CELL_COUNT, (Cell){.number = selection->total.waiting});
    table_add_figure(table, "idle_threads", CELL_COUNT, (Cell){.number = selection->idle_threads});
}

static void write_shortfall(Buffer *out, uint64_t count, const char *what)
{
    if (!count)
        return;
    buffer_format(out, "; ");
    write_count(out, count);
    buffer_format(out, " %s", what);
}

void write_selection(Buffer *out, const char *path, const Selection *selection)
{
    const RecordedEvent *event = selection_event(selection);
    write_printable(out, path);
    buffer_format(out, ": ");
    write_count(out, selection->total.samples);
    buffer_format(out, " sample%s", selection->total.samples == 1 ? "" : "s");
    if (strcmp(event->name, "samples") != 0) {
        buffer_format(out, " of ");
        write_printable(out, event->name);
    }
    if (event->is_time) {
        buffer_format(out, " (");
        write_nanoseconds(out, (double)selection->total.weight);
        buffer_format(out, ")");
    } else if (selection->total.weight != selection->total.samples) {
        buffer_format(out, " (");
        write_count(out, selection->total.weight);
        buffer_format(out, " events)");
    }
    write_shortfall(out, selection->recording->lost, "lost");
    write_shortfall(out, selection->recording->cut, "with stacks cut short");
    const char *target = recording_target(selection->recording);
    if (target)
        buffer_format(out, "; from %s", target);
    VEC_EACH (word, &selection->recording->command) {
        buffer_format(out, word != selection->recording->command.items ? " "
                           : target                                    ? " during "
                                                                       : "; from ");
        write_quoted(out, *word);
    }
    const char *separator = "\n";
    for (RunState state = 0; selection->recording->is_wall && state < STATE_COUNT; state++) {
        if (!selection->by_state[state].samples)
            continue;
        buffer_format(out, "%s%s %.1f%%", separator, state_names[state],
                      100 * cost_share(selection->by_state[state], selection->total));
        separator = ", ";
    }
    VEC_PUSH(out, '\n');
}
