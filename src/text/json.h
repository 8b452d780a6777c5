// Writes JSON as it goes. `key` is NULL within an array, and needs no escapes. Commas follow from
// the buffer's last byte, which is all the state there is; an Outlet keeps that when it drains.
#pragma once

#include "text/text.h"

// `bracket` is '{' or '['; then '}' or ']'.
void json_open(Buffer *out, const char *key, char bracket);
void json_close(Buffer *out, char bracket);
// Puts the next value on a line of its own.
void json_break(Buffer *out, unsigned indent);
// Closes an object, and its line.
void json_end(Buffer *out);

// What --json prints: an object whose "rows" are objects, one on each line. Members may follow
// them.
void json_open_rows(Buffer *out);
void json_open_row(Buffer *out);
// For a reader that waits for each line: the caller ends it, so the comma begins the next.
void json_open_flushed_row(Buffer *out, bool is_first);
void json_close_rows(Buffer *out);

// NULL is null. Bytes that are not UTF-8 become U+FFFD.
void json_text(Buffer *out, const char *key, const char *text);
void json_count(Buffer *out, const char *key, uint64_t count);
// NO_NUMBER is null.
void json_maybe(Buffer *out, const char *key, uint64_t count);
void json_signed(Buffer *out, const char *key, int64_t number);
// 1234 is 1.234, with no digit lost.
void json_thousandths(Buffer *out, const char *key, uint64_t count);
// NONE is -1.
void json_index(Buffer *out, const char *key, uint32_t index);
// What is not finite is null.
void json_real(Buffer *out, const char *key, double real);
void json_rounded(Buffer *out, const char *key, double real, int digits);
// A number or a flag that is text already. NULL is null.
void json_literal(Buffer *out, const char *key, const char *literal);
void json_flag(Buffer *out, const char *key, bool flag);
// As "0x...", since JavaScript's numbers cannot hold a kernel's addresses.
void json_address(Buffer *out, const char *key, uint64_t address);
void json_texts(Buffer *out, const char *key, const StringVec *texts);
// As one text, quoted for a shell.
void json_command(Buffer *out, const char *key, const StringVec *words);

// An array with a value for each element of a vector.
#define JSON_LIST(out, key, item, vec, write, value) \
    do { \
        json_open(out, key, '['); \
        VEC_EACH (item, vec) \
            write(out, NULL, value); \
        json_close(out, ']'); \
    } while (0)
