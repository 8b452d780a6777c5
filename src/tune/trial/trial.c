#include "tune/trial/trial.h"

#include "base/buffer.h"
#include "os/discard.h"
#include "os/folder.h"
#include "os/mirror.h"

#include <fcntl.h>
#include <unistd.h>

#define WITH_TUNED_FILES "the command, with the tuned files"

enum {
    SPARE_SECONDS = 10,  // on top of every time limit
    STREAMS = 2,         // among the products
    NAMES_IN_NOTE = 3,
};

typedef struct {
    char *failure;  // NULL if the command succeeded
    Products products;
    ChildEnd end;
} Run;

static void run_deinit(Run *run)
{
    free(run->failure);
    products_deinit(&run->products);
}

void trial_init(Trial *trial, char *const *argv, const char *scratch, const Progress *progress)
{
    *trial = (Trial){.argv = argv, .scratch = scratch, .progress = progress};
    feed_init(&trial->feed, scratch);
}

void trial_deinit(Trial *trial)
{
    feed_deinit(&trial->feed);
    products_deinit(&trial->expected);
    products_deinit(&trial->seen);
}

// A file and not a pipe, which a daemon left behind would hold open.
static Error *open_capture(const Trial *trial, int *fd)
{
    char *path = xformat("%s/output-XXXXXX", trial->scratch);
    *fd = mkostemp(path, O_CLOEXEC | O_APPEND);
    Error *error = *fd < 0 ? error_from_errno("%s: cannot write", trial->scratch) : NULL;
    unlink(path);
    free(path);
    return error;
}

static Error *run_to_end(const Trial *trial, const Command *command, const Launch *launch, Run *run)
{
    if (trial->load)
        return run_under_load(command, trial->load, launch, &run->end, &run->failure);
    Child child;
    TRY(child_start(command, launch, &child));
    run->end = child_wait(&child);
    if (run->end.status != 0 || run->end.timed_out)
        run->failure = outcome_text(&run->end, launch->errors);
    return NULL;
}

// A server's files change from run to run, so only what its load prints is collected.
static Error *run_and_collect(Trial *trial, const Command *command, const Launch *launch, Run *run)
{
    struct timespec start = products_start_time();
    TRY(run_to_end(trial, command, launch, run));
    products_add_stream(&run->products, "standard output", launch->output);
    products_add_stream(&run->products, "standard error", launch->errors);
    if (!trial->load) {
        products_add_rewritten(&run->products, &trial->expected, start);
        products_add_written(&run->products, trial->argv, start);
    }
    return NULL;
}

// Release `command` even after an error.
static Error *command_init(const Trial *trial, const StandIns *files, const char *mirror_name,
                           Command *command)
{
    *command = (Command){.argv = trial->argv, .files = *files, .user = trial->user};
    if (!trial->mirror || !files->count)
        return NULL;
    command->mirror = xformat("%s/%s", trial->scratch, mirror_name);
    return mirror_build(command->mirror, files, trial->argv[0]);
}

static void command_deinit(Command *command)
{
    if (command->mirror)
        folder_remove(command->mirror);
    free((char *)command->mirror);
}

static Error *run_with(Trial *trial, const StandIns *files, Launch launch, Run *run)
{
    launch.input = launch.output = launch.errors = -1;
    Command command;
    Error *error = command_init(trial, files, "mirror", &command);
    if (!error)
        error = open_capture(trial, &launch.output);
    if (!error)
        error = open_capture(trial, &launch.errors);
    if (!error && !trial->load)
        error = feed_open(&trial->feed, &launch.input);
    if (!error)
        error = run_and_collect(trial, &command, &launch, run);
    feed_close(&trial->feed, launch.input);
    if (launch.output >= 0)
        close(launch.output);
    if (launch.errors >= 0)
        close(launch.errors);
    command_deinit(&command);
    return error;
}

static Error *run_originals(Trial *trial, const StandIns *files, Onlooker onlooker,
                            const char *advice, Run *run)
{
    TRY(run_with(trial, files, (Launch){.onlooker = onlooker}, run));
    VEC_EACH (product, &run->products)
        if (!products_find(&trial->seen, product->name))
            VEC_PUSH(&trial->seen, {xstrdup(product->name), product->hash});
    return run->failure ? error_new("%s: %s%s", trial->argv[0], run->failure, advice) : NULL;
}

Error *trial_first_run(Trial *trial, Onlooker onlooker)
{
    Run run = {0};
    Error *error = run_originals(trial, &(StandIns){0}, onlooker,
                                 "; give a command that succeeds with the original files", &run);
    trial->expected = run.products;
    trial->seconds = run.end.wall;
    free(run.failure);
    return error;
}

// Stops expecting whatever the originals have just produced differently, or not at all.
static void expect_only_repeated(Trial *trial, const Products *again, const char *when)
{
    Buffer names = {0};
    size_t varying = 0;
    size_t kept = 0;
    VEC_EACH (product, &trial->expected) {
        const Product *other = products_find(again, product->name);
        if (other && hash_equal(other->hash, product->hash)) {
            trial->expected.items[kept++] = *product;
            continue;
        }
        if (other && varying++ < NAMES_IN_NOTE)
            buffer_format(&names, "%s%s", names.count ? ", " : "", product->name);
        free(product->name);
    }
    trial->expected.count = kept;
    if (varying > NAMES_IN_NOTE)
        buffer_format(&names, " and %zu more", varying - NAMES_IN_NOTE);
    if (varying)
        progress_note(trial->progress,
                      "the original's own output varies %s, so is not checked: %.*s", when,
                      (int)names.count, (char *)names.items);
    VEC_FREE(&names);
}

Error *trial_second_run(Trial *trial)
{
    Run run = {0};
    Error *error = run_originals(trial, &(StandIns){0}, (Onlooker){0},
                                 " on its second run; give a command that can be repeated", &run);
    if (!error)
        expect_only_repeated(trial, &run.products, "from run to run");
    trial->peak = run.end.peak;
    trial->peak_bound = run.end.peak_bound;
    trial->faults = run.end.faults;
    trial->kernel_share = run.end.cpu > 0 ? run.end.system / run.end.cpu : 0;
    trial->is_cached = !error && !trial->load && run.end.wall < trial->seconds / 3;
    if (trial->is_cached && trial->seconds > 0.5 && run.end.wall < trial->seconds / 10)
        progress_note(trial->progress,
                      "the second run took %.2f s and the first %.2f s; the command must do its "
                      "work every time (make -B, not make)",
                      run.end.wall, trial->seconds);
    run_deinit(&run);
    return error;
}

// Each original standing in for itself.
static StandIns originals_of(const StandIns *files)
{
    StandIns originals = {0};
    VEC_APPEND(&originals, files->items, files->count);
    VEC_EACH (file, &originals)
        file->copy = file->original;
    return originals;
}

static Error *run_control(Trial *trial, const StandIns *files)
{
    StandIns originals = originals_of(files);
    Run run = {0};
    Error *error = run_originals(
        trial, &originals, (Onlooker){0},
        trial->mirror
            ? " even with the original files; it may be unable to run from a mirrored tree"
            : " even with the original files; if it cannot run in a namespace (sudo "
              "cannot), try --mirror",
        &run);
    if (!error)
        expect_only_repeated(trial, &run.products, "with time or with where it runs");
    run_deinit(&run);
    VEC_FREE(&originals);
    return error;
}

static const Product *first_changed(const Trial *trial, const Run *run)
{
    VEC_EACH (product, &trial->expected) {
        const Product *other = products_find(&run->products, product->name);
        if (!other || !hash_equal(other->hash, product->hash))
            return product;
    }
    return NULL;
}

static const Product *first_new(const Trial *trial, const Run *run)
{
    VEC_EACH (product, &run->products)
        if (!products_find(&trial->seen, product->name))
            return product;
    return NULL;
}

// Another program may have made a new file, so it counts only if the copies write it again.
static Error *confirm_new(Trial *trial, const StandIns *files, Launch launch, const Run *first,
                          Difference *difference)
{
    Run again = {0};
    Error *error = run_with(trial, files, launch, &again);
    VEC_EACH (product, &first->products)
        if (!difference->text && !products_find(&trial->seen, product->name) &&
            products_find(&again.products, product->name))
            difference->text = xformat("wrote a new file (%s)", product->name);
    run_deinit(&again);
    return error;
}

Error *trial_check(Trial *trial, const StandIns *files, double slowdown, Difference *difference)
{
    *difference = (Difference){0};
    Run run = {0};
    Launch launch = {.time_limit = trial->seconds * slowdown + SPARE_SECONDS, trial->checker};
    Error *error = run_with(trial, files, launch, &run);
    // The copies get the blame only for what the originals, run in the same way, get right.
    if (!error && (run.failure || first_changed(trial, &run) || first_new(trial, &run)))
        error = run_control(trial, files);
    const Product *changed = first_changed(trial, &run);
    if (!error && run.failure)
        *difference = (Difference){xstrdup(run.failure), .failed = true};
    else if (!error && changed)
        difference->text = xformat("changed its output (%s)", changed->name);
    else if (!error && first_new(trial, &run))
        error = confirm_new(trial, files, launch, &run, difference);
    difference->peak = run.end.peak;
    run_deinit(&run);
    return error;
}

// The streams are the first that are seen.
static bool may_discard_files(const Trial *trial)
{
    StringVec folders = find_discarded_folders();
    bool may = !trial->mirror;
    for (size_t i = STREAMS; may && i < trial->seen.count; i++)
        may = would_be_discarded(trial->seen.items[i].name, &folders);
    string_vec_free(&folders);
    return may;
}

static Error *compare_sets(Trial *trial, const StandIns *a, const char *name_a, const StandIns *b,
                           const ComparePlan *plan, Comparison *result)
{
    Contender pair[2] = {{.name = name_a}, {.name = WITH_TUNED_FILES}};
    Error *error = command_init(trial, a, "mirror-a", &pair[0].command);
    if (!error)
        error = command_init(trial, b, "mirror-b", &pair[1].command);
    ComparePlan informed = *plan;
    informed.writes_files = trial->seen.count > STREAMS;
    informed.may_discard = may_discard_files(trial);
    if (!error)
        error = compare_commands(pair, &informed, &trial->feed, trial->progress, result);
    command_deinit(&pair[0].command);
    command_deinit(&pair[1].command);
    return error;
}

Error *trial_compare(Trial *trial, const StandIns *a, const StandIns *b, const ComparePlan *plan,
                     Comparison *result)
{
    return compare_sets(trial, a, WITH_TUNED_FILES, b, plan, result);
}

// The originals stand in for themselves, so that both sides pay for the namespace or the mirror.
Error *trial_measure(Trial *trial, const StandIns *files, const ComparePlan *plan,
                     Comparison *result)
{
    StandIns originals = originals_of(files);
    Error *error = compare_sets(trial, &originals, "the command, with the original files", files,
                                plan, result);
    VEC_FREE(&originals);
    return error;
}
