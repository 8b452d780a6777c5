#include "recording/folded.h"

#include "text/text_file.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>

#define NOT_A_RECORDING "is not a recording, a perf.data or folded stacks"
#define MAX_COUNT 0x1p53
#define MAX_FACTOR 1e12

typedef VEC(double) Counts;  // by sample

// Cuts the count off the line. Some tools write fractions.
static bool split_count(char *line, double *count)
{
    char *last = line + strlen(line);
    while (last > line && !isblank((uint8_t)last[-1]))
        last--;
    char *end = NULL;
    *count = strtod(last, &end);
    if (last == line || !isdigit((uint8_t)*last) || *end || strpbrk(last, "xX") ||
        *count > MAX_COUNT)
        return false;
    *last = '\0';
    return true;
}

static bool ends_with_count(const char *line)
{
    char *copy = xstrdup(line);
    double count = 0;
    bool has_count = split_count(trim_blanks(copy), &count);
    free(copy);
    return has_count;
}

static bool add_line(Recording *recording, char *line, Counts *counts, size_t *pairs)
{
    double count = 0;
    if (!split_count(line, &count))
        return false;
    *pairs += ends_with_count(line);
    if (count == 0)
        return true;
    uint32_t stack = NONE;
    for (char *rest = line; rest;) {
        const char *name = trim_blanks(strsep(&rest, ";"));
        if (*name)
            stack = recording_stack(recording, stack, recording_named_frame(recording, 0, name));
    }
    if (stack == NONE)
        return false;
    VEC_PUSH(&recording->samples, {.stack = stack});
    VEC_PUSH(counts, count);
    return true;
}

static double rounded(double count)
{
    return fmax(round(count), 1);
}

static bool is_too_coarse(const Counts *counts, double factor)
{
    double sum = 0;
    double error = 0;
    VEC_EACH (count, counts) {
        sum += *count * factor;
        error += fabs(rounded(*count * factor) - *count * factor);
    }
    return error > sum / 1000;
}

// Counts that are really seconds would all round to the same.
static void set_weights(const char *path, const Counts *counts, Recording *recording)
{
    double factor = 1;
    while (factor < MAX_FACTOR && is_too_coarse(counts, factor))
        factor *= 1000;
    for (size_t i = 0; i < counts->count; i++)
        recording->samples.items[i].weight =
            (uint64_t)fmin(rounded(counts->items[i] * factor), 0x1p63);
    if (factor > 1)
        recording_warn(recording, "%s: its counts have fractions, and are shown multiplied by %.0f",
                       path, factor);
}

// Counts that are really cycles or nanoseconds may not fit a sample's.
static void set_counts(const char *path, Recording *recording)
{
    uint64_t divisor = 1;
    VEC_EACH (sample, &recording->samples)
        while (sample->weight / divisor > UINT32_MAX)
            divisor *= 1000;
    VEC_EACH (sample, &recording->samples)
        sample->count = (uint32_t)MAX(sample->weight / divisor, 1);
    if (divisor > 1)
        recording_warn(recording, "%s: its counts are large, and are shown divided by %" PRIu64,
                       path, divisor);
}

static Error *add_lines(const char *path, TextFile *file, Counts *counts, Recording *recording)
{
    size_t good = 0;
    size_t bad = 0;
    size_t pairs = 0;
    size_t first_bad = 0;
    // Frames are symbols, which may hold any bytes.
    Error *foreign = text_file_check_utf8(path, file);
    if (foreign)
        recording_warn(recording, "%s", foreign->message);
    error_destroy(foreign);
    // A name may hold " #", so only a whole line can be a comment.
    for (char *line; (line = text_file_raw_line(file));) {
        line = trim_blanks(line);
        if (!*line || *line == '#')
            continue;
        if (add_line(recording, line, counts, &pairs))
            good++;
        else if (bad++ == 0)
            first_bad = file->line_number;
    }
    if (good == 0 || bad > good)
        return error_new("%s: " NOT_A_RECORDING, path);
    if (pairs >= good)
        return error_new("%s: has two counts a line, as difffolded writes; give the two files "
                         "themselves, as in 'hone report NEW --diff OLD'",
                         path);
    if (bad)
        recording_warn(recording,
                       "%s: line %zu is not a stack and a count; passed over %zu such line%s", path,
                       first_bad, bad, bad == 1 ? "" : "s");
    set_weights(path, counts, recording);
    set_counts(path, recording);
    return NULL;
}

Error *folded_read(const char *path, Cursor bytes, Recording *recording)
{
    recording_add_event(recording, "samples", false);
    recording_module(recording, CODE_NAMES, "[folded]");
    recording_thread(recording, recording_add_process(recording, 0, "[all]"), 0, "[all]");
    TextFile file;
    Counts counts = {0};
    Error *error = text_file_of(path, bytes.data, bytes.size, NOT_A_RECORDING, &file);
    if (!error)
        error = add_lines(path, &file, &counts, recording);
    VEC_FREE(&counts);
    text_file_deinit(&file);
    return error;
}
