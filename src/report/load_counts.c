#include "report/load_counts.h"

#include "elf/original.h"
#include "program/input.h"
#include "recording/recorded_file.h"

// A profile of the original also fits a file that was rewritten from it.
static bool is_profiled(const RecordedModule *module, const Profile *profile)
{
    ElfFile file;
    Buffer original = {0};
    Error *error = recorded_file_open(module, &file);
    if (!error && is_rewritten(&file))
        error = recover_original(&file, &original);
    bool fits = !error && hash_equal(profile->binary_hash,
                                     original.count ? hash_bytes(original.items, original.count)
                                                    : hash_bytes(file.data, file.size));
    error_destroy(error);
    VEC_FREE(&original);
    elf_deinit(&file);
    return fits;
}

static Error *add_calls(SampleInput *input, uint32_t module, const Profile *profile,
                        RoutineCounts *counts)
{
    Input binary;
    Error *error = input_open(places_module_path(&input->places, module), 0, &binary);
    if (!error)
        counts_add_calls(counts, &input->places, module, profile, &binary.program);
    input_close(&binary);
    return error;
}

static Error *add_profile(const char *path, Profile *profile, SampleInput *input, bool with_calls,
                          RoutineCounts *counts)
{
    TRY(profile_read(path, profile));
    if (!profile->functions.count)
        return error_new("%s: the profile is empty; run the instrumented file first", path);
    bool was_used = false;
    for (uint32_t i = 0; i < input->recording.modules.count; i++) {
        const RecordedModule *module = &input->recording.modules.items[i];
        if (module->kind != CODE_FILE || !input->places.modules.items[i].code ||
            !is_profiled(module, profile))
            continue;
        was_used = true;
        counts_add_entries(counts, &input->places, i, profile);
        if (with_calls)
            TRY(add_calls(input, i, profile, counts));
    }
    return was_used ? NULL
                    : error_new("%s: is the profile of a build of %s that has no samples in %s; "
                                "instrument the one that was recorded",
                                path, profile->binary_path, input->path);
}

Error *load_call_counts(const StringVec *profiles, SampleInput *input, bool with_calls,
                        RoutineCounts *counts)
{
    VEC_EACH (path, profiles) {
        Profile profile = {0};
        Error *error = add_profile(*path, &profile, input, with_calls, counts);
        profile_deinit(&profile);
        TRY(error);
    }
    return NULL;
}
