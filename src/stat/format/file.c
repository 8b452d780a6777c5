#include "stat/format/file.h"

#include "text/text_file.h"

#include <jansson.h>
#include <math.h>

static char *text_at(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? xstrdup(text) : NULL;
}

static double number_at(const json_t *object, const char *key)
{
    const json_t *number = json_object_get(object, key);
    return json_is_number(number) ? json_number_value(number) : NAN;
}

static bool read_rows(const json_t *owner, CountRows *rows)
{
    const json_t *list = json_object_get(owner, "rows");
    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_t *row = json_array_get(list, i);
        VEC_PUSH(rows,
                 {text_at(row, "event"), text_at(row, "unit"), text_at(row, "rate_unit"),
                  text_at(row, "unavailable"), number_at(row, "count"), number_at(row, "value"),
                  number_at(row, "coverage"), number_at(row, "rate"), number_at(row, "deviation")});
        if (!VEC_LAST(rows).event)
            return false;
    }
    return json_is_array(list);
}

static bool read_contents(const json_t *root, CountFile *file)
{
    file->title = text_at(root, "title");
    file->seconds = number_at(root, "seconds");
    if (!file->title || !read_rows(root, &file->rows))
        return false;
    const json_t *list = json_object_get(root, "intervals");
    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_t *each = json_array_get(list, i);
        VEC_PUSH(&file->intervals,
                 {number_at(each, "time"), .seconds = number_at(each, "seconds")});
        CountInterval *interval = &VEC_LAST(&file->intervals);
        if (!read_rows(each, &interval->rows) || interval->rows.count != file->rows.count ||
            !(interval->time >= 0 && interval->seconds >= 0))
            return false;
    }
    return true;
}

static Error *parse_text(const char *path, const TextFile *text, CountFile *file)
{
    TRY(text_file_check_utf8(path, text));
    json_error_t fault = {0};
    json_t *root = json_loads(text->rest, JSON_DECODE_INT_AS_REAL, &fault);
    if (!root)
        return error_new("%s: is cut short or damaged, at line %d", path, fault.line);
    double version = number_at(root, "version");
    Error *error = NULL;
    if (version > COUNT_FILE_VERSION)
        error = error_new(
            "%s: is a counter file of version %g, and this hone reads up to %d; upgrade it", path,
            version, COUNT_FILE_VERSION);
    else if (!(version >= 1) || !read_contents(root, file))
        error = error_new("%s: is not a whole counter file; 'hone stat -o' writes one", path);
    json_decref(root);
    return error;
}

Error *count_file_parse(const char *path, Cursor bytes, CountFile *file)
{
    *file = (CountFile){0};
    TextFile text;
    Error *error = text_file_of(path, bytes.data, bytes.size, "is cut short or damaged", &text);
    if (!error)
        error = parse_text(path, &text, file);
    text_file_deinit(&text);
    return error;
}

static void rows_free(CountRows *rows)
{
    VEC_EACH (row, rows) {
        free(row->event);
        free(row->unit);
        free(row->rate_unit);
        free(row->unavailable);
    }
    VEC_FREE(rows);
}

void count_file_deinit(CountFile *file)
{
    free(file->title);
    rows_free(&file->rows);
    VEC_EACH (interval, &file->intervals)
        rows_free(&interval->rows);
    VEC_FREE(&file->intervals);
}
