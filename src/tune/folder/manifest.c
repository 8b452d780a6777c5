#include "tune/folder/manifest.h"

#include "os/file.h"
#include "os/new_file.h"
#include "runtime/tuning.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <math.h>
#include <unistd.h>

#define MAGIC "hone-manifest"
#define SKIPPED_PREFIX "skipped-"

enum {
    VERSION = 1
};

typedef enum {
    FIELD_TEXT,
    FIELD_LIST,  // a line for each item
    FIELD_FLAG,
    FIELD_REAL,
    FIELD_NUMBERS,  // as many uint64_t as the member holds
    FIELD_HASH,
    FIELD_VERDICT,
} FieldKind;

typedef struct {
    const char *key;
    FieldKind kind;
    size_t offset, size;
} Field;

#define MEMBER(type, member) offsetof(type, member), sizeof(((type *)0)->member)

static const Field folder_fields[] = {
    {"argument", FIELD_LIST, MEMBER(Manifest, command)},
    {"pass", FIELD_LIST, MEMBER(Manifest, passes)},
    {"chosen", FIELD_TEXT, MEMBER(Manifest, chosen)},
    {"tried", FIELD_LIST, MEMBER(Manifest, tried)},
    {"dropped", FIELD_LIST, MEMBER(Manifest, dropped)},
    {"cpu", FIELD_TEXT, MEMBER(Manifest, cpu)},
    {"skip", FIELD_LIST, MEMBER(Manifest, filter.skip)},
    {"only", FIELD_LIST, MEMBER(Manifest, filter.only)},
    {"no-debug-info", FIELD_FLAG, MEMBER(Manifest, no_debug_info)},
    {"cut-percent", FIELD_NUMBERS, MEMBER(Manifest, cut_percent)},
    {"heap-settings", FIELD_NUMBERS, MEMBER(Manifest, heap.settings)},
    {"huge-heap", FIELD_NUMBERS, MEMBER(Manifest, heap.huge_bytes)},
    {"allocator", FIELD_TEXT, MEMBER(Manifest, heap.allocator)},
    {"code-ratio", FIELD_REAL, MEMBER(Manifest, code_ratio)},
    {"memory-before", FIELD_NUMBERS, MEMBER(Manifest, measured.peak_a)},
    {"memory-after", FIELD_NUMBERS, MEMBER(Manifest, measured.peak_b)},
    {"rounds", FIELD_NUMBERS, MEMBER(Manifest, measured.rounds)},
    {"duet", FIELD_FLAG, MEMBER(Manifest, measured.duet)},
    {"basis", FIELD_NUMBERS, MEMBER(Manifest, measured.basis)},
    {"ratio", FIELD_REAL, MEMBER(Manifest, measured.ratio)},
    {"low", FIELD_REAL, MEMBER(Manifest, measured.low)},
    {"high", FIELD_REAL, MEMBER(Manifest, measured.high)},
    {"confidence", FIELD_REAL, MEMBER(Manifest, measured.confidence)},
    {"seconds-before", FIELD_REAL, MEMBER(Manifest, measured.seconds_a)},
    {"seconds-after", FIELD_REAL, MEMBER(Manifest, measured.seconds_b)},
    {0},
};

static const Field file_fields[] = {
    {"file", FIELD_TEXT, MEMBER(TunedFile, original)},
    {"link", FIELD_LIST, MEMBER(TunedFile, links)},
    {"launcher", FIELD_TEXT, MEMBER(TunedFile, launcher)},
    {"name", FIELD_TEXT, MEMBER(TunedFile, name)},
    {"verdict", FIELD_VERDICT, MEMBER(TunedFile, verdict)},
    {"share", FIELD_REAL, MEMBER(TunedFile, share)},
    {"carries-heap", FIELD_FLAG, MEMBER(TunedFile, carries_heap)},
    {"heap-only", FIELD_FLAG, MEMBER(TunedFile, is_heap_only)},
    {"untried", FIELD_FLAG, MEMBER(TunedFile, is_untried)},
    {"original-hash", FIELD_HASH, MEMBER(TunedFile, original_id.hash)},
    {"original-stamp", FIELD_NUMBERS, MEMBER(TunedFile, original_id.stamp)},
    {"copy-hash", FIELD_HASH, MEMBER(TunedFile, copy_id.hash)},
    {"copy-stamp", FIELD_NUMBERS, MEMBER(TunedFile, copy_id.stamp)},
    {"copied", FIELD_NUMBERS, MEMBER(TunedFile, summary.copied)},
    {"not-run", FIELD_NUMBERS, MEMBER(TunedFile, summary.not_run)},
    {"weighed-by-time", FIELD_FLAG, MEMBER(TunedFile, summary.is_weighed_by_time)},
    {"unpatched-entries", FIELD_NUMBERS, MEMBER(TunedFile, summary.unpatched_entries)},
    {"hot-bytes-before", FIELD_NUMBERS, MEMBER(TunedFile, summary.hot_bytes_before)},
    {"hot-bytes-after", FIELD_NUMBERS, MEMBER(TunedFile, summary.hot_bytes_after)},
    {"hot-pages-before", FIELD_NUMBERS, MEMBER(TunedFile, summary.hot_pages_before)},
    {"hot-pages-after", FIELD_NUMBERS, MEMBER(TunedFile, summary.hot_pages_after)},
    {"taken-branches-before", FIELD_NUMBERS, MEMBER(TunedFile, summary.taken_branches_before)},
    {"taken-branches-after", FIELD_NUMBERS, MEMBER(TunedFile, summary.taken_branches_after)},
    {0},
};

// Left out when all zero, which most are.
static const Field skipped_fields[] = {
#define X(name, key, text) \
    {SKIPPED_PREFIX key, FIELD_NUMBERS, MEMBER(TunedFile, summary.skipped[SKIP_##name])},
    SKIP_REASONS(X)
#undef X
        {0},
};

// Takes over `name`.
static char *folder_entry(const char *folder, char *name)
{
    char *path = xformat("%s/" NEXT_FOLDER "/%s", folder, name);
    if (access(path, F_OK) != 0) {
        free(path);
        path = xformat("%s/%s", folder, name);
    }
    free(name);
    return path;
}

const char *verdict_key(Verdict verdict)
{
#define X(name, key) key,
    static const char *const keys[] = {VERDICTS(X)};
#undef X
    return keys[verdict];
}

static void write_text(Buffer *out, const char *key, const char *text)
{
    if (!text)
        return;
    buffer_format(out, "%s ", key);
    for (const uint8_t *c = (const uint8_t *)text; *c; c++)
        buffer_format(out, *c < ' ' || *c == '%' ? "%%%02x" : "%c", *c);
    VEC_PUSH(out, '\n');
}

static void write_numbers(Buffer *out, const Field *field, const uint64_t *numbers)
{
    buffer_format(out, "%s", field->key);
    for (size_t i = 0; i < field->size / sizeof *numbers; i++)
        buffer_format(out, " %" PRIu64, numbers[i]);
    VEC_PUSH(out, '\n');
}

static void write_hash(Buffer *out, const char *key, const Hash *hash)
{
    buffer_format(out, "%s ", key);
    for (size_t i = 0; i < sizeof hash->bytes; i++)
        buffer_format(out, "%02x", hash->bytes[i]);
    VEC_PUSH(out, '\n');
}

static void write_field(Buffer *out, const Field *field, const void *record)
{
    const void *value = (const char *)record + field->offset;
    switch (field->kind) {
    case FIELD_TEXT:
        write_text(out, field->key, *(char *const *)value);
        break;
    case FIELD_LIST:
        VEC_EACH (item, (const StringVec *)value)
            write_text(out, field->key, *item);
        break;
    case FIELD_FLAG:
        write_text(out, field->key, *(const bool *)value ? "yes" : "no");
        break;
    case FIELD_REAL:
        buffer_format(out, "%s %.6g\n", field->key, *(const double *)value);
        break;
    case FIELD_NUMBERS:
        write_numbers(out, field, value);
        break;
    case FIELD_HASH:
        write_hash(out, field->key, value);
        break;
    case FIELD_VERDICT:
        write_text(out, field->key, verdict_key(*(const Verdict *)value));
        break;
    }
}

Error *manifest_write(const char *folder, const Manifest *manifest)
{
    Buffer out = {0};
    buffer_format(&out, MAGIC " %d\nwritten-by hone " HONE_VERSION "\n", VERSION);
    for (const Field *field = folder_fields; field->key; field++)
        write_field(&out, field, manifest);
    VEC_EACH (file, &manifest->files) {
        VEC_PUSH(&out, '\n');
        for (const Field *field = file_fields; field->key; field++)
            write_field(&out, field, file);
        for (SkipReason reason = 0; reason < SKIP_REASON_COUNT; reason++)
            if (file->summary.skipped[reason].functions)
                write_field(&out, &skipped_fields[reason], file);
    }
    buffer_format(&out, "\nend\n");
    char *path = folder_entry(folder, xstrdup(MANIFEST));
    Error *error = file_write(path, FILE_ANY, out.items, out.count, file_default_mode());
    free(path);
    VEC_FREE(&out);
    return error;
}

// -1 unless `text` starts with two hexadecimal digits.
static int hex_byte(const char *text)
{
    if (!isxdigit((uint8_t)text[0]) || !isxdigit((uint8_t)text[1]))
        return -1;
    return (int)strtol((char[]){text[0], text[1], '\0'}, NULL, 16);
}

static char *read_text(const char *text)
{
    char *plain = xcalloc(strlen(text) + 1, 1);
    for (char *to = plain; *text; to++) {
        int escaped = *text == '%' ? hex_byte(text + 1) : -1;
        *to = (char)(escaped > 0 ? escaped : *text);
        text += escaped > 0 ? 3 : 1;
    }
    return plain;
}

static bool read_numbers(const char *text, uint64_t *numbers, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        char *end = NULL;
        numbers[i] = strtoull(text, &end, 10);
        if (end == text)
            return false;
        text = end;
    }
    return true;
}

static bool read_hash(const char *text, Hash *hash)
{
    for (size_t i = 0; i < sizeof hash->bytes; i++) {
        int byte = hex_byte(text + 2 * i);
        if (byte < 0)
            return false;
        hash->bytes[i] = (uint8_t)byte;
    }
    return true;
}

// One that this release does not know must not pass for "kept".
static Verdict read_verdict(const char *text)
{
    Verdict verdict = 0;
    while (verdict < VERDICT_DROPPED && strcmp(verdict_key(verdict), text) != 0)
        verdict++;
    return verdict;
}

static bool read_field(const Field *field, const char *text, void *record)
{
    void *value = (char *)record + field->offset;
    char *end = NULL;
    switch (field->kind) {
    case FIELD_TEXT:
        free(*(char **)value);
        *(char **)value = read_text(text);
        break;
    case FIELD_LIST:
        VEC_PUSH((StringVec *)value, read_text(text));
        break;
    case FIELD_FLAG:
        *(bool *)value = strcmp(text, "yes") == 0;
        break;
    case FIELD_REAL:
        *(double *)value = strtod(text, &end);
        return end != text;
    case FIELD_NUMBERS:
        return read_numbers(text, value, field->size / sizeof(uint64_t));
    case FIELD_HASH:
        return read_hash(text, value);
    case FIELD_VERDICT:
        *(Verdict *)value = read_verdict(text);
        break;
    }
    return true;
}

// Unknown keys are passed over, so that later releases can add some.
static bool read_known(const Field *fields, const char *key, const char *text, void *record)
{
    for (const Field *field = fields; field->key; field++)
        if (strcmp(field->key, key) == 0)
            return read_field(field, text, record);
    return true;
}

static bool read_line(const char *key, const char *text, Manifest *manifest)
{
    if (strcmp(key, "file") == 0)
        VEC_PUSH(&manifest->files, (TunedFile){.verdict = VERDICT_DROPPED, .share = NAN});
    if (!manifest->files.count)
        return read_known(folder_fields, key, text, manifest);
    return read_known(file_fields, key, text, &VEC_LAST(&manifest->files)) &&
           read_known(skipped_fields, key, text, &VEC_LAST(&manifest->files));
}

// Names are joined to the folder's path, and re-tuning deletes by them.
static bool names_are_sound(const Manifest *manifest)
{
    VEC_EACH (file, &manifest->files)
        if (!file->original || file->original[0] != '/' || !file->name || strchr(file->name, '/'))
            return false;
    return true;
}

static Error *parse(const char *folder, char *text, Manifest *manifest)
{
    uint64_t version = 0;
    if (strncmp(text, MAGIC " ", sizeof MAGIC) != 0 ||
        !read_numbers(text + sizeof MAGIC, &version, 1))
        return error_new("%s: was not made by 'hone tune'; name another folder", folder);
    if (version > VERSION)
        return error_new("%s: was made by a newer hone; upgrade, or name another folder", folder);
    for (char *line; (line = strsep(&text, "\r\n"));) {
        const char *key = strsep(&line, " ");
        if (strcmp(key, "end") == 0 && names_are_sound(manifest))
            return NULL;
        if (!read_line(key, line ? line : "", manifest))
            break;
    }
    return error_new("%s/manifest: is damaged; remove the folder and tune again", folder);
}

Error *manifest_read_at(const char *folder, const char *path, Manifest *manifest)
{
    *manifest = (Manifest){0};
    if (access(folder, F_OK) != 0 && errno == ENOENT)
        return error_new("%s: no such folder; 'hone tune' makes one", folder);
    MappedFile file = {0};
    if (access(path, F_OK) == 0 || errno == EACCES)
        TRY(file_map(path, &file));
    char *text =
        xformat("%.*s", (int)MIN(file.size, INT_MAX), file.size ? (const char *)file.data : "");
    Error *error = parse(folder, text, manifest);
    free(text);
    file_unmap(&file);
    return error;
}

Error *manifest_read(const char *folder, Manifest *manifest)
{
    char *path = folder_entry(folder, xstrdup(MANIFEST));
    Error *error = manifest_read_at(folder, path, manifest);
    free(path);
    return error;
}

void tuned_file_deinit(TunedFile *file)
{
    free(file->original);
    string_vec_free(&file->links);
    free(file->launcher);
    VEC_FREE(&file->sampled_offsets);
    free(file->name);
    rewrite_summary_deinit(&file->summary);
}

void manifest_deinit(Manifest *manifest)
{
    string_vec_free(&manifest->command);
    string_vec_free(&manifest->passes);
    free(manifest->chosen);
    string_vec_free(&manifest->tried);
    string_vec_free(&manifest->dropped);
    free(manifest->cpu);
    free(manifest->heap.allocator);
    string_vec_free(&manifest->filter.skip);
    string_vec_free(&manifest->filter.only);
    map_deinit(&manifest->filter.full_names);
    VEC_EACH (file, &manifest->files)
        tuned_file_deinit(file);
    VEC_FREE(&manifest->files);
    *manifest = (Manifest){0};
}

StringVec manifest_originals(const Manifest *manifest)
{
    StringVec paths = {0};
    VEC_EACH (file, &manifest->files)
        VEC_PUSH(&paths, file->original);
    return paths;
}

size_t manifest_count(const Manifest *manifest, Verdict verdict)
{
    size_t count = 0;
    VEC_EACH (file, &manifest->files)
        count += file->verdict == verdict;
    return count;
}

char *heap_choice_text(const HeapChoice *heap)
{
    if (heap->allocator)
        return xstrdup(path_name(heap->allocator));
    const char *size = heap->settings & HEAP_HUGE_PAGES     ? "huge pages"
                       : heap->settings & HEAP_KEEPS_MEMORY ? "high thresholds"
                                                            : "";
    bool has_bins = !(heap->settings & HEAP_NO_FAST_BINS);
    return heap->settings ? xformat("%s%s%s", size, *size && !has_bins ? ", " : "",
                                    has_bins ? "" : "no fast bins")
                          : NULL;
}

Error *check_allocator(const char *folder, const Manifest *manifest)
{
    const char *path = manifest->heap.allocator;
    return !path || access(path, R_OK) == 0
               ? NULL
               : error_from_errno("%s: the copies in %s need this allocator", path, folder);
}

Error *check_copy_whole(const char *folder, const TunedFile *file)
{
    char *copy = copy_path(folder, file);
    Error *error = identity_matches(&file->copy_id, copy)
                       ? NULL
                       : error_new("%s: is missing or damaged; run 'hone tune' again", copy);
    free(copy);
    return error;
}

void replace_verdicts(Manifest *manifest, Verdict old, Verdict now)
{
    VEC_EACH (file, &manifest->files)
        file->verdict = file->verdict == old ? now : file->verdict;
}

char *copy_path(const char *folder, const TunedFile *file)
{
    return folder_entry(folder, xformat(COPIES_FOLDER "/%s", file->name));
}

char *profile_path(const char *folder, const TunedFile *file)
{
    return folder_entry(folder, xformat(PROFILES_FOLDER "/%s.nprof", file->name));
}

StandIn stand_in_for(const TunedFile *file, const char *copy)
{
    return (StandIn){file->original, &file->links, file->launcher, copy};
}

void free_copies(StandIns *copies)
{
    VEC_EACH (copy, copies)
        free((char *)copy->copy);
    VEC_FREE(copies);
}
