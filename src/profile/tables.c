#include "profile/tables.h"

#include "text/matcher.h"
#include "text/names.h"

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

// A flag for each of the profile's functions. The caller frees it.
static bool *choose_functions(const Profile *profile, const char *text)
{
    Matcher matcher = matcher_of_one(text);
    Pattern *pattern = matcher.patterns.items;
    for (size_t i = 0; i < profile->functions.count; i++) {
        const FunctionCounts *function = &profile->functions.items[i];
        matcher_offer_symbol(&matcher, i, function->symbol, function->address);
        if (pattern->is_address && counts_block_at(function, pattern->address))
            pattern_offer_holder(pattern, i, function->address);
    }
    bool *is_chosen = matcher_choose(&matcher, profile->functions.count);
    matcher_deinit(&matcher);
    return is_chosen;
}

typedef struct {
    const FunctionCounts *function;
    double work;
} Ranked;

static ORDER(busiest_first, Ranked, FALLING(work), RISING(function->address));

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
    bool *is_chosen = pattern ? choose_functions(profile, pattern) : NULL;
    VEC_EACH (ranked, &ranking) {
        if (is_chosen && !is_chosen[ranked->function - profile->functions.items])
            continue;
        char *name = display_name(ranked->function->symbol, ranked->function->address);
        Subject subject = {profile, ranked->function, name, MAX(total, 1)};
        views[view].add_rows(&subject, &table);
        free(name);
    }
    free(is_chosen);
    VEC_FREE(&ranking);
    table_add_figure(&table, "binary", CELL_TEXT, (Cell){.text = profile->binary_path});
    table_add_figure(&table, "exact", CELL_FLAG, (Cell){.number = profile->exact});
    return table;
}
