// The container of a perf.data, in its file and pipe layouts: what it says of the session, and
// where its records are.
#pragma once

#include "base/buffer.h"
#include "base/cursor.h"
#include "base/map.h"

#include <linux/perf_event.h>

typedef struct {
    struct perf_event_attr attr;
    char *name;  // or NULL
    uint64_t samples;
} PerfEvent;

// One of the kernel's records that matter to a profile.
typedef struct {
    uint64_t time;
    uint64_t offset;  // in the file, or in `unpacked`
    uint16_t event;
    bool was_packed;
} PerfRecord;

typedef struct {
    Cursor bytes;
    Buffer unpacked;
    VEC(PerfEvent) events;
    Map events_by_id;         // to an index
    VEC(PerfRecord) records;  // by time
    VEC(Buffer) build_ids;
    Map build_ids_by_path;           // from a hash to an index
    StringVec command;               // perf's own
    char *host, *release, *machine;  // as from uname; or NULL
    const char *damage;              // why the records end early, or NULL
} PerfFile;

// Borrows the bytes. Release `file` even after an error.
Error *perf_file_parse(const char *path, Cursor bytes, PerfFile *file);
// With its header.
Cursor perf_file_record(const PerfFile *file, const PerfRecord *record);
void perf_file_deinit(PerfFile *file);

// The parts that describe the session, wherever the layout has them.

// `attr` starts with a perf_event_attr, and `ids` lists the kernel's numbers for the event.
bool perf_file_add_event(PerfFile *file, Cursor attr, Cursor ids);
void perf_file_add_feature(PerfFile *file, uint64_t feature, Cursor in);
// From a record, with its header.
void perf_file_add_build_id(PerfFile *file, Cursor record);
void perf_file_update_event(PerfFile *file, Cursor body);
// Empty if it is not known.
Cursor perf_file_build_id(const PerfFile *file, const char *path);
