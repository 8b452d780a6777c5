// Names for a trace's call sites, locks and threads. A file is opened when it is first needed, and
// only believed if it is still the one that ran.
#pragma once

#include "trace/trace.h"

typedef struct {
    const Trace *trace;
    struct PlaceModule *modules;
    StringVec texts;    // for each place, as a site, as its function and as an object
    StringVec threads;  // by index
    char address[24];
} TracePlaces;

void trace_places_init(TracePlaces *places, const Trace *trace);
void trace_places_deinit(TracePlaces *places);

// Such as "push (queue.c:41)", "push+0x1c" or "prog+0x11a4". NULL for NONE.
const char *name_of_site(TracePlaces *places, uint32_t site);
// Its first part alone, such as "push".
const char *function_of_site(TracePlaces *places, uint32_t site);
// An event's lock, mutex or routine: its symbol, else its file and address, else its run-time
// address. The last kind lasts only until the next call.
const char *name_of_object(TracePlaces *places, uint64_t value);
// Such as "worker[4242]".
const char *name_of_thread(TracePlaces *places, uint32_t thread);
// The file that holds a function, without its folder; NULL for other names.
const char *module_of_name(const Trace *trace, uint32_t name);

// Adds a line for each file that was needed and has changed or gone.
void note_stale_modules(const TracePlaces *places, StringVec *notes);
