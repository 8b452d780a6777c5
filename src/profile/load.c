#include "profile/load.h"

#include "os/file_kind.h"
#include "profile/fdata.h"
#include "profile/match/stale.h"
#include "profile/recorded.h"
#include "program/input.h"

#include <unistd.h>

// A file may not say which build it is of. Of another, few records land on an instruction.
#define LEAST_FIT 0.9

typedef struct {
    const ProfileSources *sources;
    const Program *program;
    Profile *sum;
    ProfileMatch *match;
} Loading;

// Returns the share of it that fits the code.
static double use_observations(const Loading *loading, Observations *observed, Profile *one)
{
    ProfileMatch *match = loading->match;
    ProfileMatch before = *match;
    profile_from_observations(observed, loading->program, loading->sources->threads, one, match);
    double weight = match->weight - before.weight;
    return weight > 0 ? (match->matched_weight - before.matched_weight) / weight : 1;
}

static Error *check_fit(const Loading *loading, const char *path, double fit, const char *needs)
{
    if (fit >= LEAST_FIT || (loading->sources->match_stale && fit > 0))
        return NULL;
    return error_new("%s: only %.0f%% of it fits %s; it needs the build that it was made on%s",
                     path, 100 * fit, loading->program->elf.path, needs);
}

static Error *read_recording(const Loading *loading, const char *path, Profile *one)
{
    if (!loading->program)
        return error_new("%s: holds samples of many files; name one with --binary", path);
    Observations observed;
    double weight = 1;
    Error *error = observe_recording(path, loading->program, loading->sources->copies, &observed,
                                     &weight, loading->match);
    if (!error)
        error = check_fit(loading, path, use_observations(loading, &observed, one), "");
    profile_scale(one, weight);
    observations_deinit(&observed);
    return error;
}

static Error *read_fdata(const Loading *loading, const char *path, Profile *one)
{
    if (!loading->program)
        return access(path, R_OK) != 0 ? error_from_errno("%s", path)
                                       : error_new("%s: is not a profile of hone's; if it is "
                                                   "BOLT's .fdata, name its program with --binary",
                                                   path);
    Observations observed;
    Error *error = fdata_read(path, loading->program, &observed);
    if (!error)
        error = check_fit(loading, path, use_observations(loading, &observed, one),
                          ", with its symbols");
    observations_deinit(&observed);
    return error;
}

static Error *carry_over(const Loading *loading, const char *path, Profile *one)
{
    if (!loading->program)
        return error_new("%s: is the profile of another binary than %s; to match both to one "
                         "build, name it with --binary and add --match-stale",
                         path, loading->sources->paths->items[0]);
    const char *binary = loading->program->elf.path;
    if (!loading->sources->match_stale)
        return error_new("%s: is the profile of another binary (%s); instrument and train %s, or "
                         "add --match-stale if that was an older build of it",
                         path, one->binary_path, binary);
    Profile fresh = {0};
    carry_stale_profile(one, loading->program, loading->sources->threads, &fresh, loading->match);
    bool is_lost = one->functions.count && !fresh.functions.count;
    profile_deinit(one);
    *one = fresh;
    return is_lost
               ? error_new("%s: matches no function of %s; instrument and train that", path, binary)
               : NULL;
}

static bool has_sections_of(const ElfFile *elf, const ElfFile *other)
{
    VEC_EACH (section, &other->sections) {
        if (!section_is_loaded(section))
            continue;
        Cursor theirs = elf_section_bytes(other, section);
        Cursor ours = elf_bytes_at(elf, section->header.sh_addr);
        if (theirs.size &&
            (ours.size < theirs.size || memcmp(ours.data, theirs.data, theirs.size) != 0))
            return false;
    }
    return other->sections.count > 0;
}

// Stripping changes a file's hash, and nothing that is loaded.
static bool is_of_same_build(const Profile *profile, const Program *program)
{
    ElfFile original;
    Error *error = elf_open(profile->binary_path, &original);
    bool same = !error &&
                hash_equal(hash_bytes(original.data, original.size), profile->binary_hash) &&
                has_sections_of(&program->elf, &original);
    error_destroy(error);
    elf_deinit(&original);
    return same;
}

static Error *read_one(const Loading *loading, const char *path, Profile *one)
{
    FileKind kind = file_kind(path);
    if (!is_profile_kind(kind))
        return kind == FILE_RECORDING ? read_recording(loading, path, one)
                                      : read_fdata(loading, path, one);
    TRY(profile_read(path, one));
    Profile *sum = loading->sum;
    if (!sum->binary_path) {
        sum->binary_path = xstrdup(one->binary_path);
        sum->binary_hash = one->binary_hash;
    }
    bool fits = hash_equal(one->binary_hash, sum->binary_hash) ||
                (loading->program && is_of_same_build(one, loading->program));
    return fits ? NULL : carry_over(loading, path, one);
}

Error *load_profiles(const ProfileSources *sources, const Program *program, Profile *profile,
                     ProfileMatch *match)
{
    *profile = (Profile){.exact = true};
    *match = (ProfileMatch){0};
    if (program) {
        profile->binary_hash = hash_bytes(program->elf.data, program->elf.size);
        profile->binary_path = path_absolute(program->elf.path);
    }
    Loading loading = {sources, program, profile, match};
    for (size_t i = 0; i < sources->paths->count; i++) {
        Profile one = {0};
        Error *error = read_one(&loading, sources->paths->items[i], &one);
        profile_scale(&one, sources->weights ? sources->weights[i] : 1);
        profile_add(profile, &one);
        profile_deinit(&one);
        TRY(error);
    }
    return NULL;
}

Error *load_profiles_for(const ProfileSources *sources, const char *binary, Profile *profile,
                         ProfileMatch *match)
{
    if (!binary)
        return load_profiles(sources, NULL, profile, match);
    *profile = (Profile){0};
    Input input;
    Error *error = input_open(binary, sources->threads, &input);
    if (!error)
        error = load_profiles(sources, &input.program, profile, match);
    input_close(&input);
    return error;
}
