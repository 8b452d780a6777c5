#include "profile/tables.h"

#include "text/names.h"

#include <fnmatch.h>

typedef struct {
    const Profile *profile;
    const FunctionCounts *function;
    const char *name;
    double total_work;
} Subject;

static void add_function(const Subject *subject, Table *table)
{
    const FunctionCounts *function = subject->function;
    table_add_row(table, (Cell[]){{.real = function_counts_work(function) / subject->total_work},
                                  {.number = function->calls},
                                  {.number = function->address},
                                  {.text = subject->name}});
}

static void add_blocks(const Subject *subject, Table *table)
{
    VEC_EACH (block, &subject->function->blocks)
        if (block->count || block->hash)
            table_add_row(
                table, (Cell[]){{.real = (double)block->count * block->size / subject->total_work},
                                {.number = block->count},
                                {.number = block->address},
                                {.number = block->size},
                                {.text = subject->name}});
}

static void add_edges(const Subject *subject, Table *table)
{
    VEC_EACH (edge, &subject->function->edges)
        table_add_row(table, (Cell[]){{.number = edge->count},
                                      {.number = edge->from},
                                      {.number = edge->to},
                                      {.text = subject->name}});
}

static void add_targets(const Subject *subject, Table *table)
{
    VEC_EACH (target, &subject->function->targets) {
        const FunctionCounts *callee = profile_function(subject->profile, target->target);
        char *name =
            target->target ? display_name(callee ? callee->symbol : NULL, target->target) : NULL;
        table_add_row(table, (Cell[]){{.number = target->count},
                                      {.number = target->site},
                                      {.number = target->target},
                                      {.text = subject->name},
                                      {.text = name}});
        free(name);
    }
}

static const Column function_columns[] = {
    {"share", "share", CELL_SHARE},
    {"calls", "calls", CELL_COUNT},
    {"address", "address", CELL_ADDRESS},
    {"name", "name", CELL_TEXT},
};
static const Column block_columns[] = {
    {"share", "share", CELL_SHARE},       {"count", "count", CELL_COUNT},
    {"address", "address", CELL_ADDRESS}, {"size", "bytes", CELL_COUNT},
    {"function", "function", CELL_TEXT},
};
static const Column edge_columns[] = {
    {"count", "count", CELL_COUNT},
    {"from", "from", CELL_ADDRESS},
    {"to", "to", CELL_ADDRESS},
    {"function", "function", CELL_TEXT},
};
static const Column target_columns[] = {
    {"count", "count", CELL_COUNT},     {"site", "site", CELL_ADDRESS},
    {"target", "target", CELL_ADDRESS}, {"function", "function", CELL_TEXT},
    {"callee", "callee", CELL_TEXT},
};

static const struct {
    const Column *columns;
    size_t column_count;
    void (*add_rows)(const Subject *, Table *);
} views[] = {
    [VIEW_FUNCTIONS] = {function_columns, COUNT_OF(function_columns), add_function},
    [VIEW_BLOCKS] = {block_columns, COUNT_OF(block_columns), add_blocks},
    [VIEW_EDGES] = {edge_columns, COUNT_OF(edge_columns), add_edges},
    [VIEW_TARGETS] = {target_columns, COUNT_OF(target_columns), add_targets},
};

// A C++ name matches with or without its parameters.
static bool is_chosen(const Subject *subject, const char *pattern)
{
    const FunctionCounts *function = subject->function;
    if (strncmp(pattern, "0x", 2) == 0)
        return counts_block_at(function, strtoull(pattern, NULL, 16));
    size_t length = strlen(pattern);
    if (strncmp(subject->name, pattern, length) == 0 && strchr("(", subject->name[length]))
        return true;
    return fnmatch(pattern, subject->name, 0) == 0 ||
           (function->symbol && fnmatch(pattern, function->symbol, 0) == 0);
}

typedef struct {
    const FunctionCounts *function;
    double work;
} Ranked;

static int busiest_first(const void *a, const void *b)
{
    const Ranked *first = a;
    const Ranked *second = b;
    int order = COMPARE(second->work, first->work);
    return order ? order : COMPARE(first->function->address, second->function->address);
}

Table profile_table(const Profile *profile, ProfileView view, const char *pattern)
{
    VEC(Ranked) ranking = {0};
    double total = 0;
    VEC_EACH (function, &profile->functions) {
        VEC_PUSH(&ranking, (Ranked){function, function_counts_work(function)});
        total += VEC_LAST(&ranking).work;
    }
    VEC_SORT(&ranking, busiest_first);
    Table table = table_of(views[view].columns, views[view].column_count);
    VEC_EACH (ranked, &ranking) {
        char *name = display_name(ranked->function->symbol, ranked->function->address);
        Subject subject = {profile, ranked->function, name, MAX(total, 1)};
        if (!pattern || is_chosen(&subject, pattern))
            views[view].add_rows(&subject, &table);
        free(name);
    }
    VEC_FREE(&ranking);
    table_add_figure(&table, "binary", CELL_TEXT, (Cell){.text = profile->binary_path});
    table_add_figure(&table, "exact", CELL_FLAG, (Cell){.number = profile->exact});
    return table;
}
