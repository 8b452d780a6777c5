#include "text/name_parts.h"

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
    static const char anonymous[] = "(anonymous namespace)";
    if (*at == '(' && starts_with(at, anonymous))
        return strlen(anonymous);
    if (at[0] == '-' && at[1] == '>')
        return 2;
    size_t length = 0;
    while (is_word(at[length]))
        length++;
    if (length != strlen("operator") || !starts_with(at, "operator"))
        return MAX(length, 1);
    if (starts_with(at + length, "()"))
        return length + 2;
    length += strspn(at + length, at[length] == '<' && at[length + 1] != '=' ? "<=" : "<=>-");
    return length + (at[length] == ' ');
}

// Past the bracket that closes the one at `at`, or NULL. Within other brackets, '<' may be a
// sign.
static const char *skip_brackets(const char *at)
{
    int angles = 0;
    int others = 0;
    do {
        size_t length = token_length(at);
        if (length == 1) {
            others += (*at == '(' || *at == '{') - (*at == ')' || *at == '}');
            angles += others ? 0 : (*at == '<') - (*at == '>');
        }
        at += length;
    } while (*at && (angles > 0 || others > 0));
    return angles || others ? NULL : at;
}

// Past a token, or all that a pair of brackets holds.
static const char *skip_piece(const char *at)
{
    size_t length = token_length(at);
    if (length > 1 || (*at != '<' && *at != '(' && *at != '{'))
        return at + length;
    const char *end = skip_brackets(at);
    return end ? end : at + strlen(at);
}

// Rust writes f::<T>. A bracket that starts the name holds one of its types: <T as Trait>::f.
static bool opens_arguments(const char *name, const char *at)
{
    return at != name && (*at == '<' || starts_with(at, "::<"));
}

static const char *skip_arguments(const char *at)
{
    return skip_piece(strchr(at, '<'));
}

// Where the name's own identifier begins.
static size_t last_start(const NameParts *parts)
{
    return parts->scopes.count ? VEC_LAST(&parts->scopes) : parts->start;
}

static bool opens_suffix(const char *at)
{
    return *at == '@' || *at == '.' || (*at == ' ' && starts_with(at, " [clone "));
}

void split_name(const char *name, NameParts *parts)
{
    parts->start = parts->scopes.count = parts->arguments = parts->parameters = 0;
    bool is_conversion = false;  // as in `operator unsigned long`, whose words are all its own
    const char *at = name;
    while (*at && (at == name || !opens_suffix(at))) {
        size_t offset = (size_t)(at - name);
        if (opens_arguments(name, at)) {
            parts->arguments = offset;
            at = skip_arguments(at);
            continue;
        }
        is_conversion = *at != '(' && (is_conversion || starts_with(at, "operator "));
        if (!is_conversion && starts_with(at, "::")) {
            VEC_PUSH(&parts->scopes, (uint32_t)offset + 2);
            parts->arguments = parts->parameters = 0;
        } else if (!is_conversion && *at == ' ' && !parts->parameters) {
            parts->start = offset + 1;
            parts->scopes.count = parts->arguments = 0;
        } else if (*at == '(' && offset > last_start(parts)) {
            parts->parameters = offset;
        }
        at = skip_piece(at);
    }
    parts->suffix = (size_t)(at - name);
    parts->end = parts->suffix + strlen(at);
    parts->parameters = parts->parameters ? parts->parameters : parts->suffix;
    parts->arguments = parts->arguments ? parts->arguments : parts->parameters;
}

char *name_without_tags(const char *name)
{
    char *plain = xstrdup(name);
    for (char *tag = plain, *end; (tag = strstr(tag, "[abi:")) && (end = strchr(tag, ']'));)
        memmove(tag, end + 1, strlen(end + 1) + 1);
    return plain;
}

char *name_without_arguments(const char *name, const NameParts *parts)
{
    Buffer out = {0};
    const char *at = name + parts->start;
    while (at < name + parts->parameters) {
        bool is_dropped = opens_arguments(name, at);
        const char *end = is_dropped ? skip_arguments(at) : skip_piece(at);
        buffer_bytes(&out, at, is_dropped ? 0 : (size_t)(end - at));
        at = end;
    }
    buffer_string(&out, at);
    return (char *)out.items;
}

// A bracket that follows "::" or starts the name holds one of Rust's types, and stays.
static char *collapse(const char *name, const char *brackets)
{
    Buffer out = {0};
    for (const char *at = name; *at;) {
        size_t length = token_length(at);
        bool opens = length == 1 && *at == brackets[0] && at != name && at[-1] != ':';
        const char *end = opens ? skip_piece(at) : at + length;
        if (opens && end - at > 2 && skip_brackets(at))
            buffer_format(&out, "%c...%c", brackets[0], brackets[1]);
        else
            buffer_bytes(&out, at, (size_t)(end - at));
        at = end;
    }
    return buffer_text(&out);
}

static const char *after_return_type(const char *name)
{
    NameParts parts = {0};
    split_name(name, &parts);
    VEC_FREE(&parts.scopes);
    return name + (parts.parameters < parts.suffix ? parts.start : 0);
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
