#include "tune/apply/apply.h"

#include "cli/results.h"

static const Option option_undo = {
    .name = "undo",
    .help = "put the originals back",
};
static const Option option_dry_run = {
    .name = "dry-run",
    .help = "list the files that would be replaced, and change nothing",
};

static const char *outcome_key(ApplyOutcome outcome, const ApplyOptions *options)
{
    bool undo = options->undo;
    if (outcome == APPLY_REFUSED)
        return "refused";
    if (outcome == APPLY_DONE_BEFORE)
        return undo ? "already-original" : "already-applied";
    if (options->dry_run)
        return undo ? "would-restore" : "would-apply";
    return undo ? "restored" : "applied";
}

static Table outcome_table(const AppliedFiles *files, const ApplyOptions *options)
{
    static const Column columns[] = {
        {"outcome", "outcome", CELL_TEXT},
        {"file", "file", CELL_TEXT},
    };
    Table table = table_of(columns, COUNT_OF(columns));
    VEC_EACH (file, files)
        table_add_row(
            &table, (Cell[]){{.text = outcome_key(file->outcome, options)}, {.text = file->path}});
    return table;
}

static void write_advice(Buffer *out, const char *folder, bool undo)
{
    buffer_format(out, "\nPrograms that are running keep their old files until they restart.\n");
    if (undo)
        return;
    buffer_format(out, "To go back:\n  hone apply --undo ");
    write_quoted(out, folder);
    VEC_PUSH(out, '\n');
}

static Error *run(Call *call)
{
    ApplyOptions options = {
        .folder = call->operands.items[0],
        .undo = call_has(call, &option_undo),
        .dry_run = call_has(call, &option_dry_run),
    };
    AppliedFiles files;
    Error *error = apply_folder(&options, &files);
    if (files.count && (wants_prose(call) || call_has(call, &option_json))) {
        Table table = outcome_table(&files, &options);
        print_table(call, &table);
    }
    if (!error && !options.dry_run && wants_prose(call))
        write_advice(&call->console.out, options.folder, options.undo);
    applied_files_deinit(&files);
    return error;
}

const CommandSpec apply_command = {
    .name = "apply",
    .summary = "install the tuned files over their originals",
    .operands = "DIR",
    .least_operands = 1,
    .most_operands = 1,
    .description =
        "Replaces each original with its copy from DIR, keeping owner, mode, capabilities and hard "
        "links. The originals are saved in DIR. A file that has changed since it was tuned, as "
        "after an upgrade, is refused.\n\n"
        "DIR may hold system libraries that the command spent time in, such as the C library; "
        "--dry-run lists the files. Each is replaced atomically. After a kill, run it again, with "
        "or without --undo.",
    .example = "hone apply --dry-run hone.out\nhone apply hone.out\nhone apply --undo hone.out",
    .options = (const Option *const[]){&option_undo, &option_dry_run, &option_json, NULL},
    .run = run,
};
