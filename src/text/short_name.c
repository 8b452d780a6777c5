#include "text/short_name.h"

#include "base/buffer.h"

#include <ctype.h>

enum {
    LONG_NAME = 80
};

static bool is_word(char c)
{
    return isalnum((unsigned char)c) || c == '_';
}

// The length of what starts here and must not be taken for brackets or a gap; at least 1.
static size_t token_length(const char *at)
{
    static const char *const phrases[] = {"(anonymous namespace)", "operator()", "operator "};
    for (size_t i = 0; i < COUNT_OF(phrases); i++)
        if (strncmp(at, phrases[i], strlen(phrases[i])) == 0)
            return strlen(phrases[i]);
    size_t length = 0;
    while (is_word(at[length]))
        length++;
    if (length != strlen("operator") || strncmp(at, "operator", length) != 0)
        return MAX(length, 1);
    length += strspn(at + length, at[length] == '<' && at[length + 1] != '=' ? "<=" : "<=>-");
    return length + (at[length] == ' ');
}

// Past the bracket that closes the one at `at`, or NULL. Within parentheses, '<' may be a sign.
static const char *skip_brackets(const char *at)
{
    int angles = 0;
    int rounds = 0;
    do {
        size_t length = token_length(at);
        if (length == 1) {
            rounds += (*at == '(') - (*at == ')');
            angles += rounds ? 0 : (*at == '<') - (*at == '>');
        }
        at += length;
    } while (*at && (angles > 0 || rounds > 0));
    return angles || rounds ? NULL : at;
}

// A bracket that follows "::" or starts the name holds one of Rust's types, and stays.
static char *collapse(const char *name, const char *brackets)
{
    Buffer out = {0};
    for (const char *at = name; *at;) {
        size_t length = token_length(at);
        bool opens = length == 1 && *at == brackets[0] && at != name && at[-1] != ':';
        const char *end = opens ? skip_brackets(at) : NULL;
        if (end && end - at > 2)
            buffer_format(&out, "%c...%c", brackets[0], brackets[1]);
        else
            buffer_bytes(&out, at, end ? (size_t)(end - at) : length);
        at = end ? end : at + length;
        if (opens && !end) {
            buffer_bytes(&out, at, strlen(at));
            break;
        }
    }
    buffer_string(&out, "");
    return (char *)out.items;
}

static const char *after_return_type(const char *name)
{
    const char *start = name;
    for (const char *at = name; *at; at += token_length(at)) {
        if (token_length(at) == 1 && *at == '(')
            return start == at ? name : start;
        if (*at == ' ')
            start = at + 1;
    }
    return name;
}

char *short_name(const char *name)
{
    if (strlen(name) <= LONG_NAME)
        return xstrdup(name);
    char *plain = collapse(name, "<>");
    const char *start = strchr(name, '<') ? after_return_type(plain) : plain;
    char *result = strlen(start) <= LONG_NAME ? xstrdup(start) : collapse(start, "()");
    free(plain);
    return result;
}
