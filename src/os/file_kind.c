#include "os/file_kind.h"

#include "os/file.h"
#include "runtime/abi.h"

#include <ctype.h>
#include <regex.h>
#include <sys/stat.h>
#include <zlib.h>

enum {
    JUDGED_BYTES = 16 << 20,  // of a file with no mark
    HEAD_BYTES = 16 << 10
};

// Regular expressions. Those of text formats cover what every release has written.
static const struct {
    FileKind kind;
    const char *start;
} marks[] = {
    {FILE_PROGRAM, "^\177ELF"},
    {FILE_RECORDING, "^(HONEDATA|PERFILE2|2ELIFREP|PERFFILE)"},
    {FILE_TRACE, "^honetrac"},
    {FILE_COUNTS, "^.{0,16}[{].*\"hone-counts\""},
    {FILE_COUNTS, "^(Counts of |  seconds  |time,seconds,event,|<[?]xml[^<]*<counts )"},
    {FILE_COUNTS, "^<!DOCTYPE html>.*<title>Counts of "},
    {FILE_EXPORT, "^(# callgrind format|TN:\nSF:|[{]\"displayTimeUnit\")"},
    {FILE_PAGE, "^<!doctype html>.*<title>hone</title>"},
    {FILE_MAN_PAGE, "^[.]TH [^\n]* \"hone [0-9]"},
    {FILE_LOG, "^(fdpr(pro)?: |Wrote |functions +code )"},
    {FILE_DROP_IN, "^" DROP_IN_MARK},
};

static bool matches(const char *expression, const char *text)
{
    regex_t compiled;
    regcomp(&compiled, expression, REG_EXTENDED | REG_NOSUB);
    bool is_match = regexec(&compiled, text, 0, NULL, 0) == 0;
    regfree(&compiled);
    return is_match;
}

// Folded stacks and BOLT's profiles have no mark, but each of their lines has a name, then a count.
static bool is_lines_of_counts(Cursor bytes)
{
    for (const uint8_t *line = bytes.data, *end = line + MIN(bytes.size, JUDGED_BYTES);
         line < end;) {
        const uint8_t *stop = memchr(line, '\n', (size_t)(end - line));
        if (!stop && bytes.size > JUDGED_BYTES)
            return line > bytes.data;
        const uint8_t *count = stop;
        while (count && count > line && isdigit(count[-1]))
            count--;
        if (count == stop || count == line || count[-1] != ' ')
            return false;
        while (line < count && !isalpha(*line))
            line++;
        if (line == count)
            return false;
        line = stop + 1;
    }
    return true;
}

// It is compressed, and starts with its table of strings: the empty one, then "samples".
static bool is_pprof(Cursor bytes)
{
    static const char start[] = "2\0"
                                "2\7samples";
    uint8_t plain[sizeof start - 1] = {0};
    z_stream stream = {.next_in = (uint8_t *)bytes.data,
                       .avail_in = (uInt)MIN(bytes.size, HEAD_BYTES),
                       .next_out = plain,
                       .avail_out = sizeof plain};
    inflateInit2(&stream, MAX_WBITS + 16);
    inflate(&stream, Z_SYNC_FLUSH);
    inflateEnd(&stream);
    return memcmp(plain, start, sizeof plain) == 0;
}

FileKind kind_of_bytes(Cursor bytes)
{
    if (!bytes.size)
        return FILE_OTHER;
    union {
        char text[HEAD_BYTES + 1];
        ProfileHeader profile;
    } head = {{0}};
    memcpy(head.text, bytes.data, MIN(bytes.size, HEAD_BYTES));
    if (memcmp(head.profile.magic, PROFILE_MAGIC, sizeof head.profile.magic) == 0)
        return head.profile.flags & PROFILE_MERGED ? FILE_MERGED_PROFILE : FILE_LIVE_PROFILE;
    for (size_t i = 0; i < COUNT_OF(marks); i++)
        if (matches(marks[i].start, head.text))
            return marks[i].kind;
    return is_pprof(bytes) || is_lines_of_counts(bytes) ? FILE_EXPORT : FILE_OTHER;
}

FileKind file_kind(const char *path)
{
    // Opening a pipe, even for a moment, could end its writer.
    struct stat status;
    MappedFile file = {0};
    if (stat(path, &status) == 0 && S_ISREG(status.st_mode))
        error_destroy(file_map(path, &file));
    FileKind kind = kind_of_bytes(cursor_over(file.data, file.size, 0));
    file_unmap(&file);
    return kind;
}
