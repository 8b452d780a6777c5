// The files that sampled processes have mapped. One is opened, and becomes a module of the
// recording, only when a sample first meets it.
#pragma once

#include "cfi/index.h"
#include "recording/jit_maps.h"
#include "recording/recorded_file.h"
#include "recording/spaces.h"

// A path as it was at one moment.
typedef struct {
    char *path;
    Buffer build_id;  // if the kernel gave it
    bool is_resolved;
    uint32_t binary;  // NONE for generated code
} MappedName;

typedef struct {
    uint32_t module;
    ElfFile file;  // zeroed if it could not be read
    CfiIndex unwind_table;
    CfiIndex debug_table;  // .debug_frame, read once the other has missed
    Buffer debug_frame;
    bool has_debug_table;
} Binary;

typedef struct {
    Recording *recording;
    bool is_past;  // the processes are long gone, and their numbers may be those of others
    uint64_t
        trusted_until;  // if so, a file with no build ID is taken only if it has not changed since
    VEC(MappedName) names;  // what a Mapping's module refers to
    VEC(Binary) all;
    Map names_by_key, by_identity;
    JitMaps jit;
} Binaries;

// Whether the name of a mapping is that of memory with no file of its own.
bool is_anonymous(const char *path);
// For code that was built with no unwind tables, but with debug information.
bool find_debug_row(Binary *binary, uint64_t address, CfiMatch *match);
// Follows an EVENT_MAP.
void binaries_map(Binaries *binaries, Space *space, const Event *event);
// Adds the frame at a run-time address to the recording. `mapping` may be NULL; `binary` becomes
// NULL if there is no file, and otherwise lasts until the next call.
uint32_t binaries_frame(Binaries *binaries, uint32_t pid, const Mapping *mapping, uint64_t address,
                        bool is_return, Binary **binary);
void binaries_deinit(Binaries *binaries);
