// Nobody wants to hear that an allocation was made by operator new, or that a wait was in the
// standard library's mutex. This climbs from such a site to the program's own code, by the unwind
// tables and some words of the stack.
#pragma once

#include "cfi/index.h"
#include "elf/decode.h"
#include "hone/hone.h"
#include "trace/trace.h"

typedef struct {
    bool is_known, is_return;
    bool is_of_runtime;  // an allocator, the C library, or that of C++, Rust or OpenMP
    // From the stack pointer to just above the return address; 0 if unknown, or if there is none.
    uint32_t frame_bytes;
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

SiteFacts facts_of_site(Climber *climber, uint32_t site);
// The first site, from this one outwards, that is in the program's own code; or NONE.
uint32_t climb_from(Climber *climber, uint32_t site, StackWord *word_at, void *context);
void climber_deinit(Climber *climber);
