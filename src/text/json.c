#include "text/json.h"

#include "text/text.h"

#include <inttypes.h>
#include <math.h>

static void begin_value(Buffer *out, const char *key)
{
    if (out->count && VEC_LAST(out) != '[' && VEC_LAST(out) != '{')
        VEC_PUSH(out, ',');
    if (key)
        buffer_format(out, "\"%s\":", key);
}

void json_open(Buffer *out, const char *key, char bracket)
{
    begin_value(out, key);
    VEC_PUSH(out, bracket);
}

void json_close(Buffer *out, char bracket)
{
    VEC_PUSH(out, bracket);
}

void json_text(Buffer *out, const char *key, const char *text)
{
    begin_value(out, key);
    write_json_string(out, text);
}

void json_count(Buffer *out, const char *key, uint64_t count)
{
    begin_value(out, key);
    buffer_format(out, "%" PRIu64, count);
}

void json_index(Buffer *out, const char *key, uint32_t index)
{
    begin_value(out, key);
    buffer_format(out, "%" PRId64, index == NONE ? -1 : (int64_t)index);
}

void json_real(Buffer *out, const char *key, double real)
{
    begin_value(out, key);
    if (isfinite(real))
        buffer_format(out, "%.15g", real);
    else
        buffer_format(out, "null");
}

void json_flag(Buffer *out, const char *key, bool flag)
{
    begin_value(out, key);
    buffer_format(out, "%s", flag ? "true" : "false");
}

void json_address(Buffer *out, const char *key, uint64_t address)
{
    begin_value(out, key);
    buffer_format(out, "\"0x%" PRIx64 "\"", address);
}

void json_texts(Buffer *out, const char *key, const StringVec *texts)
{
    JSON_LIST(out, key, text, texts, json_text, *text);
}

void json_command(Buffer *out, const char *key, const StringVec *words)
{
    Buffer line = {0};
    VEC_EACH (word, words) {
        buffer_fill(&line, ' ', line.count > 0);
        write_quoted(&line, *word);
    }
    buffer_string(&line, "");
    json_text(out, key, (char *)line.items);
    VEC_FREE(&line);
}
