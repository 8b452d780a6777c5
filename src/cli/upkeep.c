// The commands that look after a tuned folder. Each ends by listing it.
#include "tune/folder/upkeep.h"

#include "cli/results.h"
#include "os/root.h"

static const Option option_root = ROOT_OPTION("the originals are those of this root");

static Error *find_folder(const Call *call, const char **folder)
{
    const char *root = call_text(call, &option_root, NULL);
    *folder = call->operands.items[0];
    return root ? root_enter(root, folder, false) : NULL;
}

// Releases the manifest, and passes the error on.
static Error *list_folder(Call *call, Manifest *manifest, Error *error)
{
    static const Column columns[] = {
        {"state", "state", CELL_TEXT},     {"verdict", "verdict", CELL_TEXT},
        {"checked", "checked", CELL_FLAG}, {"measured", "measured", CELL_FLAG},
        {"file", "file", CELL_TEXT},       {"name", NULL, CELL_TEXT},
    };
    if (!error &&
        (call->spec == &status_command || wants_prose(call) || call_has(call, &option_json))) {
        Table table = table_of(columns, COUNT_OF(columns));
        VEC_EACH (file, &manifest->files)
            table_add_row(&table, (Cell[]){{.text = file_state_key(file_state(file))},
                                           {.text = verdict_key(file->verdict)},
                                           {.number = !file->is_untried},
                                           {.number = was_measured(manifest, file)},
                                           {.text = file->original},
                                           {.text = file->name}});
        print_table(call, &table);
    }
    manifest_deinit(manifest);
    return error;
}

static Error *run_status(Call *call)
{
    const char *folder;
    TRY(find_folder(call, &folder));
    Manifest manifest;
    return list_folder(call, &manifest, manifest_read(folder, &manifest));
}

static Error *run_refresh(Call *call)
{
    const char *folder;
    TRY(find_folder(call, &folder));
    Manifest manifest;
    return list_folder(call, &manifest, refresh_files(folder, &call->console.progress, &manifest));
}

static Error *run_drop(Call *call)
{
    const char *folder;
    TRY(find_folder(call, &folder));
    Manifest manifest;
    return list_folder(call, &manifest, drop_file(folder, call->operands.items[1], &manifest));
}

static Error *run_adopt(Call *call)
{
    const char *folder;
    TRY(find_folder(call, &folder));
    Manifest manifest;
    return list_folder(call, &manifest, adopt_files(folder, &manifest));
}

static const Option *const options[] = {&option_root, &option_json, NULL};

const CommandSpec status_command = {
    .name = "status",
    .summary = "list a tuned folder's files, and whether each still fits",
    .operands = "DIR",
    .least_operands = 1,
    .most_operands = 1,
    .description = "Lists the files of DIR. The state of each original is current, changed or "
                   "missing since it was tuned, or applied if its copy is in its place.",
    .example = "hone status hone.out",
    .options = options,
    .run = run_status,
};

const CommandSpec refresh_command = {
    .name = "refresh",
    .summary = "rewrite upgraded files with their old counts",
    .operands = "DIR",
    .least_operands = 1,
    .most_operands = 1,
    .description = "Carries the counts in DIR over to each original that has changed, and writes "
                   "a new copy of it. Nothing is run, so those copies are not checked or measured.",
    .example = "hone refresh hone.out",
    .options = options,
    .run = run_refresh,
};

const CommandSpec drop_command = {
    .name = "drop",
    .summary = "take one file out of a tuned folder",
    .operands = "DIR FILE",
    .least_operands = 2,
    .most_operands = 2,
    .description = "Removes the copy and the profile of FILE from DIR. FILE is the original's "
                   "path, or its name in the folder.",
    .example = "hone drop hone.out libc.so.6",
    .options = options,
    .run = run_drop,
};

const CommandSpec adopt_command = {
    .name = "adopt",
    .summary = "keep the copies whose gain was not proven",
    .operands = "DIR",
    .least_operands = 1,
    .most_operands = 1,
    .description = "Gives the unproven copies in DIR the verdict kept, so that 'hone run' and "
                   "'hone apply' use them.",
    .example = "hone adopt hone.out",
    .options = options,
    .run = run_adopt,
};
