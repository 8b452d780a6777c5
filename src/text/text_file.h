// Text files, as editors on any system save them.
#pragma once

#include "base/buffer.h"
#include "base/error.h"

typedef struct {
    Buffer bytes;
    char *rest;
    size_t line_number;  // of the last line returned
} TextFile;

// Reads UTF-8, or UTF-16 with a byte order mark, from a file or a pipe. `not_text` is the message
// for a file that is not text. Release `file` even after an error.
Error *text_file_read(const char *path, size_t max_size, const char *not_text, TextFile *file);
// The same for bytes that have been read already.
Error *text_file_of(const char *path, const void *bytes, size_t size, const char *not_text,
                    TextFile *file);
// The next line, without its ending; or NULL.
char *text_file_raw_line(TextFile *file);
// The next line that holds more than a comment, without that and its outer spaces; or NULL.
char *text_file_line(TextFile *file);
void text_file_deinit(TextFile *file);
