// A tuned folder: what its manifest says.
#include "tune/folder/manifest.h"
#include "view/tuned_code.h"

static void write_change(Buffer *out, const char *key, double before, double after)
{
    json_open(out, key, '[');
    json_real(out, NULL, before);
    json_real(out, NULL, after);
    json_close(out, ']');
}

static void write_measurement(Buffer *out, const Comparison *measured)
{
    if (!measured->rounds) {
        json_text(out, "measured", NULL);
        return;
    }
    json_open(out, "measured", '{');
    json_real(out, "ratio", measured->ratio);
    json_real(out, "low", measured->low);
    json_real(out, "high", measured->high);
    json_real(out, "confidence", measured->confidence);
    json_count(out, "rounds", measured->rounds);
    json_flag(out, "isNoise", is_within_noise(measured));
    json_count(out, "basis", measured->duet ? BASIS_CPU_TIME : measured->basis);
    write_change(out, "memory", (double)measured->peak_a, (double)measured->peak_b);
    write_change(out, "seconds", measured->seconds_a, measured->seconds_b);
    json_close(out, '}');
}

static void write_tally(Buffer *out, const char *reason, const Tally *tally)
{
    if (!tally->functions)
        return;
    json_open(out, NULL, '{');
    json_text(out, "reason", reason);
    json_count(out, "functions", tally->functions);
    json_count(out, "bytes", tally->bytes);
    json_count(out, "weight", tally->weight);
    json_close(out, '}');
}

static void write_summary(Buffer *out, const RewriteSummary *summary)
{
    write_change(out, "hotBytes", (double)summary->hot_bytes_before,
                 (double)summary->hot_bytes_after);
    write_change(out, "hotPages", (double)summary->hot_pages_before,
                 (double)summary->hot_pages_after);
    write_change(out, "takenBranches", (double)summary->taken_branches_before,
                 (double)summary->taken_branches_after);
    json_flag(out, "isWeighedByTime", summary->is_weighed_by_time);
    json_open(out, "tallies", '[');
    write_tally(out, "copied and optimized", &summary->copied);
    write_tally(out, "never ran in training", &summary->not_run);
    for (SkipReason reason = SKIP_NONE + 1; reason < SKIP_REASON_COUNT; reason++)
        write_tally(out, skip_reason_text(reason), &summary->skipped[reason]);
    json_close(out, ']');
}

static void write_file(Page *page, const char *folder, const TunedFile *file, size_t parts)
{
    Buffer *out = &page->tunings;
    progress_step(page->progress, "reading %s", file->original);
    json_open(out, NULL, '{');
    json_text(out, "path", file->original);
    json_text(out, "verdict", verdict_key(file->verdict));
    json_real(out, "share", file->share);
    write_summary(out, &file->summary);
    TunedCode code = {
        .original = file->original,
        .profile = profile_path(folder, file),
        .copy = file->verdict == VERDICT_KEPT ? copy_path(folder, file) : NULL,
        .has_requests = file->summary.skipped[SKIP_BY_REQUEST].functions > 0,
    };
    Error *error = write_tuned_code(page, &code, parts);
    if (error) {
        progress_note(page->progress, "%s", error->message);
        json_text(out, "problem", error->message);
    }
    error_destroy(error);
    free(code.profile);
    free(code.copy);
    json_close(out, '}');
}

Error *page_add_tuning(Page *page, const char *folder)
{
    Buffer *out = &page->tunings;
    Manifest manifest;
    Error *error = manifest_read(folder, &manifest);
    if (!error) {
        json_open(out, NULL, '{');
        json_text(out, "path", folder);
        json_command(out, "command", &manifest.command);
        json_texts(out, "passes", &manifest.passes);
        json_texts(out, "tried", &manifest.tried);
        json_texts(out, "dropped", &manifest.dropped);
        char *heap = heap_choice_text(&manifest.heap);
        json_text(out, "heap", heap);
        free(heap);
        json_text(out, "chosen", manifest.chosen);
        write_measurement(out, &manifest.measured);
        json_open(out, "files", '[');
        VEC_EACH (file, &manifest.files)
            write_file(page, folder, file, manifest.files.count);
        json_close(out, ']');
        json_close(out, '}');
    }
    manifest_deinit(&manifest);
    return error;
}
