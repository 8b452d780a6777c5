// The check of one copy: it runs side by side with its original, along every path.
//
// On both sides, jumps and no-ops are stepped over. Inserted code must leave the stack as it found
// it. Every other instruction must be the original's, with the same targets, unwind row and
// exception handler. Of the rewriter's own records, only the spans (which say what is inserted),
// the list of inlined calls and the lengths of tables are believed.
//
// Functions here that return a string return NULL, or what is wrong.
#pragma once

#include "rewrite/verify/verifier.h"

// A point in the copy, and the point of the original that it stands for.
typedef struct {
    uint64_t old, now;
    int32_t pushed;    // how much lower the copy's stack pointer is
    uint16_t inlined;  // the call that the original is inside, as in Place
    // What inserted code has found on the way: that the operand of the instruction at `test` is
    // `callee`'s address. They hold only if `is_equal`.
    bool is_equal;
    uint64_t callee, test;
    uint64_t load;  // where inserted code last loaded REG_CALL_SCRATCH
} Pair;

typedef struct {
    uint64_t distance;  // from a table to its clone
    size_t table;
} CloneDistance;

struct CopyChecker {
    const Verifier *verifier;
    const Program *program;
    Decoder *decoder;
    const Image *image;
    Unwinding old, now;
    VEC(Pair) pending;
    VEC(bool) seen[FRAGMENT_COUNT];  // by offset
    VEC(bool) tables_seen;
    VEC(CloneDistance) clones;  // by distance
    const TableImage *label_map;

    const CloneDistance *clone;  // whose entry is on its way to a jump
    uint64_t where;

    // What was found last, which is usually wanted again.
    const CodeSpan *span;
    const Part *part;
    const uint8_t *part_bytes;
    struct {
        uint32_t old, now;
        int32_t pushed;
        uint16_t inlined;
    } equal_rows;
};

static inline bool is_stepped_over(const Insn *insn)
{
    return insn->form.flow == FLOW_NOP || insn->form.flow == FLOW_JUMP;
}

static inline const InlinedCall *inlined_call(const CopyChecker *c, uint16_t inlined)
{
    return &c->image->inlined.items[inlined - 1];
}

// The old function whose copy starts at the address, or else the address itself.
uint64_t old_address_of(const CopyChecker *c, uint64_t now);

typedef enum {
    OLD_AT_INSTRUCTION,
    OLD_LEFT,  // it has left its function, or has reached `stop`
    OLD_ENDLESS,
    OLD_OVERWRITTEN,
} OldState;

// Moves the original on to its next real instruction. It returns from inlined calls on the way.
OldState skip_old(CopyChecker *c, Pair *pair, uint64_t stop, Insn *insn);
// The same, and it enters every inlined call that it comes to.
OldState skip_into_calls(CopyChecker *c, Pair *pair, uint64_t stop, Insn *insn);
// Moves it on, into inlined calls if need be, to the instruction that the span says.
const char *reach_origin(CopyChecker *c, Pair *pair, uint64_t origin, uint16_t inlined, Insn *insn);

// These move `pair->old` past what the instruction stands for.
const char *check_call(CopyChecker *c, const CodeSpan *span, uint64_t origin, const Insn *now,
                       Pair *pair);
const char *check_call_beyond(CopyChecker *c, const Insn *old, const Insn *now, const Pair *pair);
const char *check_tail_call(CopyChecker *c, const Insn *now, Pair *pair);
const char *check_exit(CopyChecker *c, Pair pair);

const char *check_row(CopyChecker *c, uint64_t origin, uint16_t inlined, const Pair *pair);
const char *check_handler(CopyChecker *c, const Insn *old, uint16_t inlined, const Insn *now);
void index_tables(CopyChecker *c);
const char *check_table_load(CopyChecker *c, const Insn *old, const Insn *now);
const char *check_dispatch(CopyChecker *c, Role role, const Insn *old, const Insn *now, Pair pair);
