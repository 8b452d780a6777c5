// A line is two places, the mispredictions and the count; after a line `no_lbr`, one place and its
// samples. A place is a kind, a name and a hexadecimal offset.
#include "profile/fdata.h"

#include "profile/fdata_names.h"
#include "text/text_file.h"

#include <ctype.h>
#include <errno.h>

#define MAX_FILE_SIZE ((size_t)4 << 30)
#define NOT_A_PROFILE \
    "is not a profile; name a .nprof file from `hone instrument`, a recording, or BOLT's .fdata"

enum {
    KIND_OTHER_FILE = 0,
    KIND_LAST_SYMBOL = 2,
    KIND_LAST = 5,  // those between belong to samples of memory accesses
};

typedef struct {
    char *rest;
    bool failed;
} Fields;

typedef struct {
    uint64_t kind, address;
    bool is_missing;  // it names a symbol that this file lacks
} FdataPlace;

// Removes the field's escapes in place.
static const char *next_field(Fields *fields)
{
    char *start = fields->rest + strspn(fields->rest, " \t");
    char *from = start;
    char *to = start;
    while (*from && !isblank((uint8_t)*from)) {
        from += from[0] == '\\' && from[1];
        *to++ = *from++;
    }
    fields->rest = from + (*from != '\0');
    fields->failed |= to == start;
    *to = '\0';
    return start;
}

static uint64_t next_number(Fields *fields, int base)
{
    const char *field = next_field(fields);
    char *end = NULL;
    errno = 0;
    uint64_t number = strtoull(field, &end, base);
    fields->failed |= !isxdigit((uint8_t)*field) || *end || errno;
    return number;
}

static FdataPlace next_place(Fields *fields, const FdataNames *names)
{
    FdataPlace place = {.kind = next_number(fields, 10)};
    const char *name = next_field(fields);
    uint64_t offset = next_number(fields, 16);
    fields->failed |= place.kind > KIND_LAST;
    if (place.kind == KIND_OTHER_FILE || place.kind > KIND_LAST_SYMBOL)
        return place;
    uint64_t start = fdata_address_of(names, name);
    place.address = start ? start + offset : 0;
    place.is_missing = !start && !strstr(name, "@PLT") && strncmp(name, "__BOLT_", 7) != 0;
    return place;
}

static bool parse_line(Fields *fields, const FdataNames *names, Observations *observed)
{
    FdataPlace from = next_place(fields, names);
    FdataPlace to = observed->are_samples ? (FdataPlace){0} : next_place(fields, names);
    bool is_memory = from.kind > KIND_LAST_SYMBOL;
    if (!observed->are_samples && !is_memory)
        next_number(fields, 10);
    uint64_t count = next_number(fields, 10);
    if (fields->failed || *fields->rest)
        return false;
    if (from.is_missing)
        observed->lost += (double)count;
    if (count && !is_memory && (from.address || to.address))
        VEC_PUSH(&observed->records, {from.address, to.address, count});
    return true;
}

static bool starts_with_word(const char *line, const char *word)
{
    return strcspn(line, " \t") == strlen(word) && starts_with(line, word);
}

static Error *parse_lines(const char *path, TextFile *file, const FdataNames *names,
                          Observations *observed)
{
    bool has_begun = false;
    for (char *line; (line = text_file_line(file)); has_begun = true) {
        if (starts_with_word(line, "no_lbr") && (observed->are_samples || !observed->records.count))
            observed->are_samples = true;
        else if (!starts_with_word(line, "boltedcollection") &&
                 !parse_line(&(Fields){.rest = line}, names, observed))
            return has_begun ? error_new("%s: line %zu is not a record of BOLT's .fdata; the file "
                                         "is cut short or damaged",
                                         path, file->line_number)
                             : error_new("%s: " NOT_A_PROFILE, path);
    }
    return NULL;
}

Error *fdata_read(const char *path, const Program *program, Observations *observed)
{
    *observed = (Observations){0};
    TextFile file;
    Error *error = text_file_read(path, MAX_FILE_SIZE, NOT_A_PROFILE, &file);
    if (!error) {
        FdataNames names = fdata_names_of(program);
        error = parse_lines(path, &file, &names, observed);
        fdata_names_deinit(&names);
    }
    text_file_deinit(&file);
    return error;
}
