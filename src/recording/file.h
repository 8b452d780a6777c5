// The file that `hone record` writes; docs/record.md gives its format. It grows by checked chunks,
// and nothing in a chunk depends on a later one, so any whole prefix is a recording.
#pragma once

#include "base/cursor.h"
#include "recording/recording.h"

#include <zstd.h>

#define RECORDING_MAGIC "HONEDATA"

enum {
    RECORDING_VERSION = 1,
    WALL_RECORDING_VERSION = 2,  // its samples have a state and a count
    MAX_CHUNK_BYTES = 1 << 28,
    MAX_CHUNK_RATIO = 64,  // so that a small file cannot ask for much memory
};

// Files store these numbers.
typedef enum {
    ENTRY_START = 1,
    ENTRY_EVENT,
    ENTRY_MODULE,
    ENTRY_IMAGE,
    ENTRY_SYMBOL,
    ENTRY_PROCESS,
    ENTRY_THREAD,
    ENTRY_FRAMES,
    ENTRY_STACKS,
    ENTRY_SAMPLES,
    ENTRY_TOTALS,
    ENTRY_END,
    ENTRY_DEBUG_IMAGE,
} EntryKind;

typedef struct {
    Buffer out;  // bytes of the file, for the caller to write and remove
    Buffer chunk, entry;
    ZSTD_CCtx *compressor;
    bool started;
    size_t events, processes, frames, stacks;  // how many have been written
    U32Vec symbols;                            // the same, for each module that has
    StringVec thread_names;                    // as written
} RecordingWriter;

// Adds all that is new since the last call to `out`, and takes the samples, branches and images out
// of `recording`. A zeroed writer is ready.
void recording_writer_add(RecordingWriter *writer, Recording *recording, bool is_last);
void recording_writer_deinit(RecordingWriter *writer);

// Adds to `out` a chunk that holds `entries`. With no compressor they are stored as they are.
void recording_seal_chunk(Buffer *out, Cursor entries, ZSTD_CCtx *compressor);

Error *recording_file_read(const char *path, Cursor bytes, Recording *recording);
