#include "cli/results.h"
#include "os/root.h"
#include "tune/service/service.h"

static const Option option_undo = {
    .name = "undo",
    .help = "put the originals back",
};
static const Option option_dry_run = {
    .name = "dry-run",
    .help = "list the files that would be replaced, and change nothing",
};

static const Option option_service = {
    .name = "service",
    .kind = VALUE_TEXT,
    .value = "UNIT",
    .help = "replace nothing, and let the copies stand in for this systemd service",
};
static const Option option_root =
    ROOT_OPTION("replace the files of this root; with --service, write the drop-in there");
static const Option option_starting = {
    .name = "starting",
    .help = "for the drop-in: check the originals, and offer their copies",
};
static const Option option_started = {
    .name = "started",
    .help = "for the drop-in: withdraw the offer",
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

static void write_advice(Buffer *out, const ApplyOptions *options, const char *unit)
{
    if (unit) {
        buffer_format(
            out, "\nFor that to take effect:\n  systemctl daemon-reload && systemctl restart ");
        write_quoted(out, unit);
        VEC_PUSH(out, '\n');
    } else {
        buffer_format(out,
                      "\nPrograms that are running keep their old files until they restart.\n");
    }
    if (options->undo)
        return;
    buffer_format(out, "To go back:\n  hone apply --undo ");
    if (unit) {
        buffer_format(out, "--service ");
        write_quoted(out, unit);
        VEC_PUSH(out, ' ');
    }
    write_quoted(out, options->folder);
    VEC_PUSH(out, '\n');
}

static Error *apply(Call *call, const Service *service)
{
    ApplyOptions options = {
        .folder = call->operands.items[0],
        .undo = call_has(call, &option_undo),
        .dry_run = call_has(call, &option_dry_run),
    };
    if (*service->root && !service->unit)
        TRY(root_enter(service->root, &options.folder, false));
    AppliedFiles files;
    Error *error = service->unit ? apply_to_service(service, &options, &files)
                                 : apply_folder(&options, &files);
    if (files.count && (wants_prose(call) || call_has(call, &option_json))) {
        Table table = outcome_table(&files, &options);
        print_table(call, &table);
    }
    if (!error && !options.dry_run && !*service->root && wants_prose(call))
        write_advice(&call->console.out, &options, service->unit);
    applied_files_deinit(&files);
    return error;
}

static Error *run_for_service(Call *call, const char *unit)
{
    Service service = {unit, call_text(call, &option_root, "")};
    if (call_has(call, &option_starting))
        return make_service_links(&service, call->operands.items[0], &call->console.progress);
    if (!call_has(call, &option_started))
        return apply(call, &service);
    const char *main = getenv("MAINPID");
    remove_service_links(&service, main ? (uint32_t)strtoul(main, NULL, 10) : 0);
    return NULL;
}

static Error *run(Call *call)
{
    if (!call_has(call, &option_service)) {
        if (call_has(call, &option_starting) || call_has(call, &option_started))
            return usage_error(call, "--starting and --started need --service");
        return apply(call, &(Service){.root = call_text(call, &option_root, "")});
    }
    char *unit;
    Error *error = service_name(call_text(call, &option_service, ""), &unit);
    if (!error)
        error = run_for_service(call, unit);
    free(unit);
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
        "or without --undo.\n\n"
        "With --service, a drop-in has systemd mount the copies for that service alone. The "
        "originals are checked at each start, and one that has changed runs as it is.",
    .example = "hone apply --dry-run hone.out\nhone apply hone.out\nhone apply --undo "
               "hone.out\nhone apply --service nginx /var/lib/hone/nginx",
    .options = (const Option *const[]){&option_undo, &option_dry_run, &option_service, &option_root,
                                       &option_starting, &option_started, &option_json, NULL},
    .run = run,
};
