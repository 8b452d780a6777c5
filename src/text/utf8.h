// Showing text that may hold any bytes, as file names and symbols do.
#pragma once

#include "base/buffer.h"

typedef enum {
    CHARACTER_PLAIN,
    CHARACTER_CONTROL,  // a terminal would act on it
    CHARACTER_INVALID,  // one byte that is not UTF-8
} CharacterKind;

typedef struct {
    CharacterKind kind;
    uint32_t code;  // U+FFFD if it is invalid
    size_t size;
} Character;

// `text` is not at its end.
Character character_at(const char *text);
bool has_controls(const char *text);

// With '?' for controls, and for bytes that are not UTF-8.
void write_printable(Buffer *out, const char *text);
// With '?' only for controls: another tool must still find a file whose name is not UTF-8.
void write_without_controls(Buffer *out, const char *text);

// The columns that printable text takes on a terminal.
size_t columns_of(const Buffer *text);
// Cuts each line of printable text to `width` columns, and marks the cut.
void clip_lines(Buffer *text, size_t width);
