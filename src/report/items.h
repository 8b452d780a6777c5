// The things that cost is charged to. A grouping turns each place into a few items, the outermost
// first, so that a stack becomes a path of items.
#pragma once

#include "report/places/places.h"

#define GROUPINGS(X) \
    X(BY_FUNCTION, "function") \
    X(BY_LINE, "line") \
    X(BY_LOOP, "loop") \
    X(BY_MODULE, "module") \
    X(BY_THREAD, "thread") \
    X(BY_PROCESS, "process") \
    X(BY_ADDRESS, "address") \
    X(BY_STATE, "state")

typedef enum {
#define X(constant, name) constant,
    GROUPINGS(X)
#undef X
    GROUPING_COUNT
} Grouping;

extern const char *const grouping_names[GROUPING_COUNT];

typedef struct {
    Grouping kind;     // paths of loops, threads and processes hold functions too
    uint32_t subject;  // the routine (of a line too), loop, module, thread, process or place
    uint32_t routine, module, file;  // or NONE
    uint32_t line;                   // or 0
} Item;

typedef struct {
    uint32_t item;
    uint32_t level;  // the place's source frame that it stands for; NONE for all of them
} ItemStep;

typedef struct {
    uint32_t first_step, step_count;
    bool is_self;  // the last step is the code that runs there, and not a caller of hidden code
} ItemPath;

typedef struct {
    const Places *places;
    Grouping by;
    VEC(Item) items;
    VEC(ItemStep) steps;
    VEC(ItemPath) paths;  // one for each place
    U32Vec roots;         // the item of each thread, its process or each state; else empty
} Items;

// Such items are not code, but stand above all that ran in them.
static inline bool groups_by_root(Grouping by)
{
    return by == BY_THREAD || by == BY_PROCESS || by == BY_STATE;
}

// `is_shown` has a flag for each routine, or is NULL. Code of the others gets no items.
void items_make(const Places *places, Grouping by, const bool *is_shown, Items *items);
void items_deinit(Items *items);

Item function_item(const Places *places, uint32_t routine);
// Of its function, or else of its module, thread or process.
const char *item_name(const Items *items, const Item *item);
// Of a function, a loop's header or an instruction; otherwise 0.
uint64_t item_address(const Items *items, const Item *item);
