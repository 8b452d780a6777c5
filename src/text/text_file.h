// The line reader. Text is UTF-8, with or without a byte order mark, and with any line endings.
#pragma once

#include "base/buffer.h"

#define NOT_TEXT "is not a text file"
#define SAVE_AS_UTF8 "; if it is text, save it as UTF-8"

typedef struct {
    Buffer bytes;
    char *rest;
    size_t line_number;  // of the last line returned
    Buffer unread;       // of a stream: the start of its next line
    bool has_ended;
} TextFile;

// From a file or a pipe. `not_text` is the message for one that holds a zero byte, as UTF-16 does.
// Release `file` even after an error.
Error *text_file_read(const char *path, size_t max_size, const char *not_text, TextFile *file);
// The same for bytes that have been read already.
Error *text_file_of(const char *path, const void *bytes, size_t size, const char *not_text,
                    TextFile *file);
// For a stream that must be answered as it comes: waits for at least one more line, or the end.
// `file` starts zeroed.
Error *text_file_refill(int descriptor, const char *name, size_t max_line, TextFile *file);
// Checks the lines that are yet to be taken. This is for what people write: a symbol that a tool
// wrote down may hold any bytes.
Error *text_file_check_utf8(const char *path, const TextFile *file);

// The next line, without its ending; or NULL.
char *text_file_raw_line(TextFile *file);
// The next line that holds more than a comment, without that and its outer spaces; or NULL.
char *text_file_line(TextFile *file);
void text_file_deinit(TextFile *file);

// In place.
char *trim_blanks(char *text);
