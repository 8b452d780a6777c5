#include "stat/doctor.h"

#include "cli/results.h"

static Table findings_table(const Findings *findings)
{
    static const Column columns[] = {
        {"name", "feature", CELL_TEXT},     {"available", "available", CELL_FLAG},
        {"commands", "used by", CELL_TEXT}, {"without", NULL, CELL_TEXT},
        {"remedy", NULL, CELL_TEXT},
    };
    Table table = table_of(columns, COUNT_OF(columns));
    VEC_EACH (finding, findings)
        table_add_row(&table, (Cell[]){{.text = finding->name},
                                       {.number = finding->is_available},
                                       {.text = finding->commands},
                                       {.text = finding->without},
                                       {.text = finding->remedy}});
    return table;
}

static void write_advice(Buffer *out, const Finding *finding)
{
    buffer_format(out, "\nWithout %s, %s.\n", finding->name, finding->without);
    if (!finding->remedy)
        return;
    buffer_format(out, "  To fix: ");
    write_printable(out, finding->remedy);
    VEC_PUSH(out, '\n');
}

static Error *run(Call *call)
{
    Findings findings = {0};
    examine_machine(&findings);
    Table table = findings_table(&findings);
    print_table(call, &table);
    VEC_EACH (finding, &findings)
        if (!finding->is_available && wants_prose(call))
            write_advice(&call->console.out, finding);
    findings_deinit(&findings);
    return NULL;
}

const CommandSpec doctor_command = {
    .name = "doctor",
    .summary = "show what this machine allows, and how to allow the rest",
    .operands = "",
    .description = "Tries each thing that tune, record, stat and trace ask of the system, as the "
                   "present user. For what is missing it says what happens instead, and how to "
                   "allow it. It changes nothing.",
    .example = "hone doctor\nhone doctor --json",
    .options = (const Option *const[]){&option_json, NULL},
    .run = run,
};
