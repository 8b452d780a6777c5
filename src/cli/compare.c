#include "cli/results.h"

static const Option option_rounds = ROUNDS_OPTION("run each command N times (default: 9)");

static Table comparison_table(const Comparison *result)
{
    static const Column columns[] = {
        {"ratio", NULL, CELL_REAL},        {"low", NULL, CELL_REAL},
        {"high", NULL, CELL_REAL},         {"confidence", NULL, CELL_REAL},
        {"within_noise", NULL, CELL_FLAG}, {"rounds", NULL, CELL_COUNT},
        {"clock", NULL, CELL_TEXT},        {"seconds_a", NULL, CELL_REAL},
        {"seconds_b", NULL, CELL_REAL},
    };
    Table table = table_of(columns, COUNT_OF(columns));
    table_add_row(&table, (Cell[]){{.real = result->ratio},
                                   {.real = result->low},
                                   {.real = result->high},
                                   {.real = result->confidence},
                                   {.number = is_within_noise(result)},
                                   {.number = result->rounds},
                                   {.text = result->duet ? "cpu" : "wall"},
                                   {.real = result->seconds_a},
                                   {.real = result->seconds_b}});
    return table;
}

static Error *run(Call *call)
{
    const char *a = call->operands.items[0];
    const char *b = call->operands.items[1];
    char *const shell_a[] = {"/bin/sh", "-c", (char *)a, NULL};
    char *const shell_b[] = {"/bin/sh", "-c", (char *)b, NULL};
    const Contender pair[] = {{{.argv = shell_a}, a}, {{.argv = shell_b}, b}};
    ComparePlan plan = {
        .rounds = (unsigned)call_number(call, &option_rounds, 9),
        .duet = call_has(call, &option_duet),
    };
    Comparison result;
    TRY(compare_commands(pair, &plan, NULL, &call->console.progress, &result));
    if (call_has(call, &option_json)) {
        Table table = comparison_table(&result);
        print_table(call, &table);
    } else {
        buffer_format(&call->console.out, "B/A ");
        write_comparison(&call->console.out, &result);
    }
    return NULL;
}

const CommandSpec compare_command = {
    .name = "compare",
    .summary = "time one command against another",
    .operands = "'COMMAND A' 'COMMAND B'",
    .least_operands = 2,
    .most_operands = 2,
    .description =
        "Runs two shell commands in turn, and prints the median of B's time over A's with an "
        "interval. Their output is discarded, and both must succeed.\n\n"
        "With --duet both meet the same noise, so far smaller differences show. It suits "
        "single-threaded commands that can run side by side: give them separate output files.",
    .example = "hone compare --duet 'perl job.pl' './perl.fdpr job.pl'",
    .options = (const Option *const[]){&option_rounds, &option_duet, &option_json, NULL},
    .run = run,
};
