#include "cli/inspect_views.h"

#include "api/error.h"
#include "cli/results.h"
#include "inspect/inspection.h"
#include "inspect/rows.h"
#include "os/file.h"
#include "text/json.h"
#include "text/text_file.h"

#include <inttypes.h>
#include <unistd.h>

#define STANDARD_INPUT "standard input"

enum {
    MAX_QUESTION_BYTES = 1 << 16,
};

static void put_function(Table *table, const FunctionRow *row, const Profile *profile,
                         bool only_skipped)
{
    table_put(table, "address", "address", CELL_ADDRESS, (Cell){.number = row->address});
    table_put(table, "size", "size", CELL_COUNT, (Cell){.number = row->size});
    table_put(table, "blocks", only_skipped ? NULL : "blocks", CELL_COUNT,
              (Cell){.number = row->blocks});
    if (profile) {
        const FunctionCounts *counts = profile_function(profile, row->original_address);
        // What cannot be copied cannot be counted.
        uint64_t otherwise = row->skip == SKIP_NONE ? 0 : NO_NUMBER;
        table_put_count(table, "calls", "calls", counts ? counts->calls : otherwise);
    }
    table_put_text(table, "reason", only_skipped ? "reason" : NULL,
                   row->skip == SKIP_NONE ? NULL : skip_reason_key(row->skip));
    if (only_skipped)
        table_put_text(table, "detail", NULL, skip_reason_text(row->skip));
    table_put_text(table, "name", "name", row->name);
    table_end_row(table);
}

static void write_legend(Buffer *out, const FunctionRows *rows)
{
    size_t counts[SKIP_REASON_COUNT] = {0};
    VEC_EACH (row, rows)
        counts[row->skip]++;
    size_t skipped = rows->count - counts[SKIP_NONE];
    buffer_format(out, "%s%zu of %zu functions cannot be copied.\n", skipped ? "\n" : "", skipped,
                  rows->count);
    for (SkipReason reason = SKIP_NONE + 1; reason < SKIP_REASON_COUNT; reason++)
        if (counts[reason])
            buffer_format(out, "%7zu  %s: %s\n", counts[reason], skip_reason_key(reason),
                          skip_reason_text(reason));
}

Error *print_functions(Call *call, const HoneModule *module, const Profile *profile,
                       bool only_skipped)
{
    FunctionRows rows = {0};
    TRY(inspect_functions(module, &rows));
    Table table = {0};
    VEC_EACH (row, &rows)
        if (row->skip != SKIP_NONE || !only_skipped)
            put_function(&table, row, profile, only_skipped);
    print_table(call, &table);
    if (only_skipped && wants_prose(call))
        write_legend(&call->console.out, &rows);
    function_rows_deinit(&rows);
    return NULL;
}

static void put_loop_counts(Table *table, const LoopCounts *counts)
{
    table_put_count(table, "runs", "runs", counts->runs);
    table_put(table, "iterations", "iterations", CELL_COUNT, (Cell){.number = counts->iterations});
    table_put(table, "trips", "trips", CELL_REAL, (Cell){.real = counts->trips});
}

static void put_loop_source(Table *table, const HoneSource *source, bool has_lines)
{
    char *place = source ? xformat("%s:%" PRIu32, path_name(source->file), source->line) : NULL;
    table_put_text(table, NULL, has_lines ? "line" : NULL, place);
    table_put_text(table, "file", NULL, source ? source->file : NULL);
    table_put_count(table, "line", NULL, source ? source->line : NO_NUMBER);
    table_put_text(table, "inlined_from", NULL,
                   source && source->inlined_into ? source->function : NULL);
    free(place);
}

static Table loop_table(const LoopRows *rows, bool has_counts, bool has_lines)
{
    Table table = {0};
    VEC_EACH (row, rows) {
        table_put(&table, "address", "address", CELL_ADDRESS, (Cell){.number = row->address});
        table_put(&table, "depth", "depth", CELL_COUNT, (Cell){.number = row->depth});
        table_put(&table, "entries", "entries", CELL_COUNT, (Cell){.number = row->entries});
        table_put(&table, "irreducible", NULL, CELL_FLAG, (Cell){.number = row->entries > 1});
        table_put(&table, "innermost", NULL, CELL_FLAG, (Cell){.number = row->is_innermost});
        table_put(&table, "exits", NULL, CELL_COUNT, (Cell){.number = row->exits});
        table_put(&table, "blocks", "blocks", CELL_COUNT, (Cell){.number = row->blocks});
        table_put(&table, "size", "size", CELL_COUNT, (Cell){.number = row->size});
        if (has_counts)
            put_loop_counts(&table, &row->counts);
        put_loop_source(&table, row->source, has_lines);
        table_put_text(&table, "function", "function", hone_function_name(row->function));
        table_end_row(&table);
    }
    return table;
}

void print_loops(Call *call, const HoneModule *module, const Profile *profile,
                 const HoneFunction *only)
{
    const char *debug_file = NULL;
    bool has_lines = succeeded(hone_module_debug_file(module, &debug_file));
    LoopListing listing = inspect_loops(module, only, profile);
    Table table = loop_table(&listing.rows, profile != NULL, has_lines);
    print_table(call, &table);
    if (listing.not_analysed)
        progress_note(&call->console.progress, "functions left out, as data or as too large: %zu",
                      listing.not_analysed);
    if (listing.rows.count == 0)
        progress_note(&call->console.progress, "%s has no loops",
                      only ? hone_function_name(only) : hone_module_path(module));
    VEC_FREE(&listing.rows);
}

typedef struct {
    Call *call;
    const HoneModule *module;
    bool as_json;
    TextFile input;
    size_t answered;
    size_t first_bad;  // line, or 0
} Questions;

static void answer(Questions *questions, const char *question)
{
    Buffer *out = &questions->call->console.out;
    if (questions->as_json)
        json_open_flushed_row(out, !questions->answered++);
    if (!write_line_answer(out, questions->module, question, questions->as_json) &&
        !questions->first_bad)
        questions->first_bad = questions->input.line_number;
    if (questions->as_json)
        json_end(out);
}

static Error *read_questions(Questions *questions)
{
    TextFile *input = &questions->input;
    while (!input->has_ended) {
        TRY(text_file_refill(STDIN_FILENO, STANDARD_INPUT, MAX_QUESTION_BYTES, input));
        TRY(text_file_check_utf8(STANDARD_INPUT, input));
        for (const char *line; (line = text_file_line(input));)
            answer(questions, line);
        TRY(console_flush(&questions->call->console));
    }
    return NULL;
}

Error *answer_line_questions(Call *call, const HoneModule *module)
{
    const char *debug_file = NULL;
    TRY(error_from_api(hone_module_debug_file(module, &debug_file)));
    if (isatty(STDIN_FILENO))
        progress_note(&call->console.progress, "type an address in hex, or FILE:LINE; Ctrl-D ends");
    Questions questions = {call, module, .as_json = call_has(call, &option_json)};
    Buffer *out = &call->console.out;
    if (questions.as_json) {
        json_open_rows(out);
        json_break(out, 0);
    }
    Error *error = read_questions(&questions);
    if (questions.as_json) {
        json_close_rows(out);
        json_end(out);
    }
    text_file_deinit(&questions.input);
    if (!error && questions.first_bad)
        return error_new(STANDARD_INPUT ", line %zu: is not an address in hex, or a FILE:LINE",
                         questions.first_bad);
    return error;
}
