// Reads the JSON that `hone stat -o` saves.
#pragma once

#include "base/cursor.h"
#include "base/error.h"
#include "base/vec.h"

#define COUNT_FILE_FORMAT "hone-counts"

enum {
    COUNT_FILE_VERSION = 1
};

// A number that the file lacks is NAN, and a text NULL.
typedef struct {
    char *event, *unit, *rate_unit, *unavailable;
    double count, value;  // the value is the count in `unit`
    double coverage, rate, deviation;
} CountRow;

typedef VEC(CountRow) CountRows;

typedef struct {
    double time, seconds;  // its end, and its length
    CountRows rows;        // for the same events as the totals
} CountInterval;

typedef struct {
    char *title;  // never NULL; nor is a row's event
    double seconds;
    CountRows rows;
    VEC(CountInterval) intervals;
} CountFile;

// Release `file` even after an error.
Error *count_file_parse(const char *path, Cursor bytes, CountFile *file);
void count_file_deinit(CountFile *file);
