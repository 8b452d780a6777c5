// Writes compact JSON. `key` is NULL within an array, and commas take care of themselves.
#pragma once

#include "base/buffer.h"

// `bracket` is '{' or '['; then '}' or ']'.
void json_open(Buffer *out, const char *key, char bracket);
void json_close(Buffer *out, char bracket);

// NULL is null.
void json_text(Buffer *out, const char *key, const char *text);
void json_count(Buffer *out, const char *key, uint64_t count);
// NONE is -1.
void json_index(Buffer *out, const char *key, uint32_t index);
// What is not finite is null.
void json_real(Buffer *out, const char *key, double real);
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
