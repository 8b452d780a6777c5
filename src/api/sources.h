// A module's debug information, and the HoneSources that have been made from it.
#pragma once

#include "api/module.h"
#include "dwarf/source_map.h"

struct HoneUnit {
    uint64_t offset;  // in .debug_info
    HoneModule *module;
    SourceUnit *unit;
    VEC(HoneRange) ranges;
    char *path;  // made when first needed
};

struct Sources {
    HoneModule *module;
    HoneError *problem;  // why there is no map
    const char *path;    // of the file that it is from
    SourceMap map;
    VEC(HoneUnit) units;  // in the order of the file

    Map by_address, by_function, by_call;  // to a HoneSource
    Map scope_names;                       // to one of `texts`
    Map texts;                             // by hash; each is there once
    VEC(HoneSource *) made;
};

// Takes the module's lock, and reads the debug information if that is the first use. Without an
// error the caller must unlock.
HoneError *lock_sources(const HoneModule *module, Sources **sources);
void unlock_sources(Sources *sources);

// The rest need the lock.

// For an address that has no unit or no row.
__attribute__((returns_nonnull)) HoneError *
explain_no_line(const Sources *sources, const SourceUnit *unit, uint64_t address);
HoneLanguage language_of(Sources *sources, SourceUnit *unit);
// The point has a row.
const HoneSource *source_of_point(Sources *sources, const SourcePoint *point, uint64_t address);
// An equal text that lasts as long as the module. Passes NULL through.
const char *keep_text(Sources *sources, const char *text);
// The same for a source, whose texts have been kept.
const HoneSource *keep_source(Sources *sources, HoneSource source);
