// Turns the numbers in raw records into the names and places of a trace, adding each when it is
// first used. It also decides which functions to mute.
#pragma once

#include "base/map.h"
#include "trace/collect/shared.h"
#include "trace/trace.h"
#include "trace/traced_file.h"

typedef struct {
    uint32_t name;         // NONE until it is called
    uint32_t calls;        // since `window_start`
    uint32_t frame_bytes;  // as in a TracedFunction
    uint64_t window_start;
    uint64_t muted_at;  // or UINT64_MAX
} FunctionState;

typedef struct {
    Trace *trace;
    Session *session;
    const TraceClock *clock;
    const TracedFiles *files;
    const char *mirror;   // or NULL
    uint32_t mute_calls;  // in one window; 0 never to mute

    VEC(FunctionState) functions;
    U32Vec muted;  // names, by their place in a thread's counts
    uint32_t library_names[LIBRARY_CALL_COUNT];
    Map user_names, modules;  // 1 more than the index
    Map places;
} Catalog;

void catalog_init(Catalog *catalog, Trace *trace, Session *session, const TraceClock *clock,
                  const TracedFiles *files, const char *mirror, uint64_t mute_rate);
void catalog_deinit(Catalog *catalog);

// For a function's first call, and for each that fills its window.
void catalog_review_function(Catalog *catalog, uint32_t number, uint64_t time);

// Returns the function's name. `number` is in range.
static inline uint32_t catalog_note_call(Catalog *catalog, uint32_t number, uint64_t time)
{
    FunctionState *function = &catalog->functions.items[number];
    if (++function->calls == catalog->mute_calls || function->name == NONE)
        catalog_review_function(catalog, number, time);
    return function->name;
}

// `text` is the name, for the user's own events.
uint32_t catalog_name(Catalog *catalog, LibraryCall call, const char *text);
// Takes a word that may have PLACE_BIT, and gives it as an event holds it.
uint64_t catalog_place(Catalog *catalog, uint64_t word);
// The same for an address of a file, as the program saw that.
uint32_t catalog_place_in_file(Catalog *catalog, const char *path, uint64_t address);
// The file that the program has in place of the one at this path.
const char *catalog_file_behind(Catalog *catalog, const char *path);
