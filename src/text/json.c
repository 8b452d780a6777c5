#include "text/json.h"

#include <inttypes.h>
#include <math.h>

static void write_raw(Buffer *out, const char *text)
{
    buffer_bytes(out, text, strlen(text));
}

// No value ends in a space, a newline or an opening bracket.
static bool follows_value(const Buffer *out)
{
    uint8_t last = out->count ? VEC_LAST(out) : ' ';
    return last != ' ' && last != '\n' && last != '[' && last != '{';
}

static void begin_value(Buffer *out, const char *key)
{
    if (follows_value(out))
        write_raw(out, key ? ", " : ",");
    if (!key)
        return;
    VEC_PUSH(out, '"');
    write_raw(out, key);
    write_raw(out, "\": ");
}

void json_break(Buffer *out, unsigned indent)
{
    write_raw(out, follows_value(out) ? ",\n" : "\n");
    buffer_fill(out, ' ', indent);
}

void json_open_rows(Buffer *out)
{
    json_open(out, NULL, '{');
    json_open(out, "rows", '[');
}

void json_open_row(Buffer *out)
{
    json_break(out, 2);
    json_open(out, NULL, '{');
}

void json_open_flushed_row(Buffer *out, bool is_first)
{
    write_raw(out, is_first ? "  {" : ", {");
}

void json_close_rows(Buffer *out)
{
    write_raw(out, follows_value(out) ? "\n]" : "]");
}

void json_end(Buffer *out)
{
    write_raw(out, "}\n");
}

// Copies the leading characters that need no thought, and returns the rest.
static const char *write_plain_run(Buffer *out, const char *text)
{
    const char *end = text;
    while (*end >= ' ' && *end <= '~' && *end != '"' && *end != '\\')
        end++;
    buffer_bytes(out, text, (size_t)(end - text));
    return end;
}

static void write_string(Buffer *out, const char *text)
{
    VEC_PUSH(out, '"');
    while (*(text = write_plain_run(out, text))) {
        Character each = character_at(text);
        buffer_fill(out, '\\', *text == '"' || *text == '\\');
        if (each.kind == CHARACTER_PLAIN)
            buffer_bytes(out, text, each.size);
        else
            buffer_format(out, "\\u%04x", each.code);
        text += each.size;
    }
    VEC_PUSH(out, '"');
}

void json_literal(Buffer *out, const char *key, const char *literal)
{
    begin_value(out, key);
    write_raw(out, literal ? literal : "null");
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
    if (text)
        write_string(out, text);
    else
        write_raw(out, "null");
}

// A trace has millions of these, and printf would take most of the time.
void json_count(Buffer *out, const char *key, uint64_t count)
{
    char digits[sizeof "18446744073709551615"] = {0};
    char *first = digits + sizeof digits - 1;
    do
        *--first = (char)('0' + count % 10);
    while (count /= 10);
    json_literal(out, key, first);
}

void json_maybe(Buffer *out, const char *key, uint64_t count)
{
    if (count == NO_NUMBER)
        json_literal(out, key, NULL);
    else
        json_count(out, key, count);
}

void json_signed(Buffer *out, const char *key, int64_t number)
{
    begin_value(out, key);
    buffer_format(out, "%" PRId64, number);
}

void json_thousandths(Buffer *out, const char *key, uint64_t count)
{
    json_count(out, key, count / 1000);
    buffer_format(out, ".%03u", (unsigned)(count % 1000));
}

void json_index(Buffer *out, const char *key, uint32_t index)
{
    json_signed(out, key, index == NONE ? -1 : (int64_t)index);
}

void json_rounded(Buffer *out, const char *key, double real, int digits)
{
    begin_value(out, key);
    buffer_format(out, isfinite(real) ? "%.*g" : "null", digits, real);
}

void json_real(Buffer *out, const char *key, double real)
{
    json_rounded(out, key, real, 15);
}

void json_flag(Buffer *out, const char *key, bool flag)
{
    json_literal(out, key, flag ? "true" : "false");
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
    json_text(out, key, buffer_text(&line));
    VEC_FREE(&line);
}
