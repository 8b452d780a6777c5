#include "cli/options/profile.h"
#include "cli/results.h"
#include "profile/tables.h"

#include <math.h>

static const Option option_blocks = {
    .name = "blocks",
    .help = "list each block",
};
static const Option option_edges = {
    .name = "edges",
    .help = "list each edge between blocks that ran",
};
static const Option option_targets = {
    .name = "targets",
    .help = "list the common targets of each indirect call",
};
static const Option option_function = {
    .name = "function",
    .kind = VALUE_TEXT,
    .value = "PATTERN",
    .help = "only these functions: a name, a glob or an address as 0x...",
};
static const Option option_output = OUTPUT_OPTION("OUT", "write here");
static const Option option_weights = {
    .name = "weights",
    .kind = VALUE_TEXT,
    .value = "W,...",
    .help = "multiply each profile by its weight, such as 3 or 0.25",
};

static Error *read_view(Call *call, ProfileView *view)
{
    static const Option *const options[] = {[VIEW_BLOCKS] = &option_blocks,
                                            [VIEW_EDGES] = &option_edges,
                                            [VIEW_TARGETS] = &option_targets};
    *view = VIEW_FUNCTIONS;
    for (ProfileView each = VIEW_BLOCKS; each < COUNT_OF(options); each++) {
        if (!call_has(call, options[each]))
            continue;
        if (*view != VIEW_FUNCTIONS)
            return usage_error(call, "give only one of --blocks, --edges and --targets");
        *view = each;
    }
    return NULL;
}

static void print_profile(Call *call, const Profile *profile, ProfileView view,
                          const ProfileMatch *match)
{
    const char *path = call->operands.items[0];
    Table table = profile_table(profile, view, call_text(call, &option_function, NULL));
    if (!profile->functions.count && wants_prose(call))
        progress_note(&call->console.progress, "%s: has no counts yet; run the instrumented file",
                      path);
    else if (!table.cells.count && wants_prose(call))
        progress_note(&call->console.progress, "%s: nothing of that kind or name ran", path);
    note_match(call, match);
    add_match_figures(&table, match);
    print_table(call, &table);
}

static Error *read_binary(Call *call, const char **binary)
{
    *binary = call_text(call, &option_profiled_binary, NULL);
    if (!*binary && call_has(call, &option_match_stale))
        return usage_error(call, "--match-stale needs --binary, the build to match to");
    return NULL;
}

static Error *show(Call *call)
{
    ProfileView view = VIEW_FUNCTIONS;
    const char *binary = NULL;
    TRY(read_view(call, &view));
    TRY(read_binary(call, &binary));
    StringVec paths = {0};
    ProfileSources sources = read_profile_sources(call, &paths);
    Profile profile;
    ProfileMatch match;
    Error *error = load_profiles_for(&sources, binary, &profile, &match);
    if (!error)
        print_profile(call, &profile, view, &match);
    profile_deinit(&profile);
    string_vec_free(&paths);
    return error;
}

static Error *read_weights(Call *call, double *weights)
{
    const char *text = call_text(call, &option_weights, NULL);
    size_t count = call->operands.count;
    for (size_t i = 0; i < count; i++)
        weights[i] = 1;
    for (size_t i = 0; text && i < count; i++) {
        char *end = NULL;
        weights[i] = strtod(text, &end);
        if (!(weights[i] > 0) || isinf(weights[i]) || *end != (i + 1 < count ? ',' : '\0'))
            return usage_error(call,
                               "--weights takes a positive number for each profile, %zu in all, "
                               "with commas between",
                               count);
        text = end + 1;
    }
    return NULL;
}

static void report_merge(Call *call, const char *output, const Profile *profile)
{
    Buffer *out = &call->console.out;
    buffer_format(out, "Wrote ");
    write_quoted(out, output);
    buffer_format(out, ", with the counts of ");
    write_count(out, profile->functions.count);
    buffer_format(out, " function%s\n", profile->functions.count == 1 ? "" : "s");
}

static Error *merge(Call *call)
{
    const char *output = call_text(call, &option_output, NULL);
    const char *binary = NULL;
    if (!output)
        return usage_error(call, "name the merged profile with -o");
    TRY(read_binary(call, &binary));
    // It may be a running total, and so be among the inputs.
    TRY(check_output(output, FILE_MERGED_PROFILE, NULL));
    StringVec paths = {0};
    ProfileSources sources = read_profile_sources(call, &paths);
    double *weights = xcalloc(paths.count, sizeof *weights);
    sources.weights = weights;
    Profile profile = {0};
    ProfileMatch match = {0};
    Error *error = read_weights(call, weights);
    if (!error)
        error = load_profiles_for(&sources, binary, &profile, &match);
    if (!error)
        error = profile_write(output, &profile);
    if (!error)
        note_match(call, &match);
    if (!error && wants_prose(call))
        report_merge(call, output, &profile);
    profile_deinit(&profile);
    free(weights);
    string_vec_free(&paths);
    return error;
}

static Error *reset(Call *call)
{
    return profile_reset(call->operands.items[0]);
}

const CommandSpec profile_show_command = {
    .name = "profile show",
    .summary = "list the functions that ran, with their counts",
    .operands = "PROFILE",
    .least_operands = 1,
    .most_operands = 1,
    .description =
        "Lists the functions that ran, busiest first, with their calls and their share "
        "of the code executed; or their blocks, edges or indirect calls. The program "
        "may still be running. A recording, a perf.data or BOLT's .fdata needs --binary.",
    .example = "hone profile show perl.nprof | head\n"
               "hone profile show perl.nprof --blocks --function Perl_hv_common",
    .options =
        (const Option *const[]){&option_blocks, &option_edges, &option_targets, &option_function,
                                &option_profiled_binary, &option_match_stale, &option_json, NULL},
    .run = show,
};

const CommandSpec profile_merge_command = {
    .name = "profile merge",
    .summary = "add up profiles into one compact file",
    .operands = "-o OUT PROFILE...",
    .least_operands = 1,
    .most_operands = SIZE_MAX,
    .description =
        "Adds up profiles, as from several machines, and writes a compact one that "
        "every command reads. With one profile, this shrinks it for keeping. Recordings, BOLT's "
        ".fdata and profiles of older builds need --binary.",
    .example = "hone profile merge -o all.nprof --weights 3,1 web.nprof batch.nprof",
    .options = (const Option *const[]){&option_output, &option_weights, &option_profiled_binary,
                                       &option_match_stale, NULL},
    .run = merge,
};

const CommandSpec profile_reset_command = {
    .name = "profile reset",
    .summary = "set a profile's counts to zero",
    .operands = "PROFILE",
    .least_operands = 1,
    .most_operands = 1,
    .description = "Sets the counts to zero in place. The program may still be running, so this "
                   "can discard a server's start-up.",
    .example = "hone profile reset postgres.nprof",
    .options = (const Option *const[]){NULL},
    .run = reset,
};
