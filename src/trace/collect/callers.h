// Nobody wants to hear that an allocation was made by operator new, or that a wait was in the
// standard library's mutex. This climbs from such a site to the program's own code, by the unwind
// tables and some words of the stack.
#pragma once

#include "cfi/index.h"
#include "elf/decode.h"
#include "hone/hone.h"
#include "trace/trace.h"

typedef enum {
    PAST_ALLOCATORS = 1,
    PAST_RUNTIMES = 2,  // the C library, and those of C++, Rust and OpenMP
} Climb;

typedef struct {
    bool is_known, is_return;
    uint8_t climbs;        // that go past it
    uint32_t frame_bytes;  // from the stack pointer to just above the return address; 0 if unknown
} SiteFacts;

typedef struct {
    bool is_tried;
    HoneModule *code;  // NULL if it cannot be read
    ElfFile elf;
    CfiIndex frames;
} ClimbedModule;

// Set `trace` in a zeroed one.
typedef struct {
    const Trace *trace;
    VEC(SiteFacts) sites;  // by place
    VEC(ClimbedModule) modules;
    Decoder *decoder;
} Climber;

// The place that the word at this index holds, counting from the site's stack pointer; or NONE.
typedef uint32_t StackWord(void *context, size_t index);

// The first site, from this one outwards, that the climb does not go past. If there is none to be
// found, `site` itself.
uint32_t climb_from(Climber *climber, uint32_t site, Climb climb, StackWord *word_at,
                    void *context);
void climber_deinit(Climber *climber);
