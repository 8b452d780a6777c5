// What is behind the API's modules and functions. Each part of a module is made when first needed,
// so the calls that take a const module change it, under a lock or a Once.
#pragma once

#include "api/error.h"
#include "program/sketch.h"

typedef struct Sources Sources;

struct HoneFunction {
    HoneModule *module;
    char *name;  // made when first needed
};

typedef VEC(HoneCall) HoneCalls;

struct HoneModule {
    char *path, *build_id;
    char *location;  // `path` from the root, which debug files are looked for beside; or NULL
    MappedFile file;
    uint8_t *image;      // if it is not from a file
    DebugSearch search;  // owns its strings

    Once debug_once;
    DebugFile debug;

    Once outline_once;
    Outline outline;  // its program's `elf` and `code` are there from the start
    HoneFunction *functions;
    HoneRange *ranges;  // for each part

    Once callers_once;
    HoneCalls callers;  // by callee, then by site

    pthread_mutex_t sketches_lock;
    VEC(Sketch *) idle_sketches;

    pthread_mutex_t names_lock;
    char *last_name;  // that was looked up, and the functions that have it
    U64Vec last_named;

    pthread_mutex_t sources_lock;
    Sources *sources;
};

// Reads the file at `path`, and calls it `name`.
HoneError *module_open_as(const char *path, const char *name, const HoneOptions *options,
                          HoneModule **module);
// The options in this version's form.
HoneError *read_options(const HoneOptions *given, HoneOptions *options);

const DebugFile *module_debug_file(const HoneModule *module);
Outline *module_outline(const HoneModule *module);
// An error unless the module has the address.
HoneError *check_address(const HoneModule *module, HoneFileAddress address);

// A sketch is costly to set up, and serves one thread at a time.
Sketch *borrow_sketch(const HoneModule *module);
void return_sketch(const HoneModule *module, Sketch *sketch);

void sources_destroy(Sources *sources);

// False unless the instruction is a call, or a jump that is known to leave the function.
bool describe_call(const HoneFunction *caller, const Insn *insn, HoneCall *call);

static inline const ElfFile *module_elf(const HoneModule *module)
{
    return &module->outline.program.elf;
}

static inline const Function *function_inside(const HoneFunction *function)
{
    const HoneModule *module = function->module;
    return &module->outline.program.functions.items[function - module->functions];
}

// Passes NULL through.
static inline const HoneFunction *function_outside(const HoneModule *module,
                                                   const Function *function)
{
    return function ? &module->functions[function - module->outline.program.functions.items] : NULL;
}
