// The file that a command was given, as a program.
#pragma once

#include "program/program.h"

// If hone wrote it, the program is its original.
typedef struct {
    MappedFile file;
    Buffer original;
    Program program;
} Input;

// Release `input` even after an error.
Error *input_open(const char *path, unsigned threads, Input *input);
// The same for bytes that the caller keeps. `input` starts zeroed.
Error *input_load(const char *path, const uint8_t *data, size_t size, unsigned threads,
                  Input *input);
void input_close(Input *input);
// Why a file of this kind is never rewritten, or NULL.
Error *refuse_unsafe_kind(const ElfFile *elf);
// NULL if the file is of a kind that can be rewritten; otherwise why not. Takes milliseconds.
Error *check_rewritable(const char *path);
