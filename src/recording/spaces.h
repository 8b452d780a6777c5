// What each sampled process has mapped where, kept up to date from its events.
#pragma once

#include "base/map.h"
#include "recording/event.h"

typedef struct {
    uint64_t address, size, offset;
    uint32_t module;  // as the caller numbers them
} Mapping;

typedef struct {
    VEC(Mapping) mappings;  // by address; none overlap
    uint32_t program;       // a module, or NONE; after exec the old one, until the first mapping
    uint64_t version;       // changes with the mappings
} Space;

typedef struct {
    VEC(Space) all;
    Map by_pid;  // to an index plus one
} Spaces;

// Added if new. The pointer lasts until the next is.
Space *spaces_at(Spaces *spaces, uint32_t pid);
// Follows a fork or exec, and ignores other events.
void spaces_update(Spaces *spaces, const Event *event);
void spaces_deinit(Spaces *spaces);

// Follows an EVENT_MAP, which replaces whatever it covers.
void space_map(Space *space, const Event *event, uint32_t module);
// NULL if nothing is known to be there.
const Mapping *space_find(const Space *space, uint64_t address);
