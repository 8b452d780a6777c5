// Validates one copy: it is decoded from the written file, and run symbolically beside its
// original, along every path.
//
// The passes say only which instructions stand for which, where paths join, and which calls are
// inlined. A wrong hint can get a right copy rejected, and nothing worse. An instruction that may
// fault or leaves a trace must be the original's, with equal inputs. Any other code may do what it
// likes to registers and flags: those that then differ are carried along, and must be overwritten
// before they are read, or can be seen from outside.
//
// Functions here that return a string return NULL, or what is wrong.
#pragma once

#include "rewrite/verify/state.h"
#include "rewrite/verify/verifier.h"

#define REQUIRE(condition, problem) \
    do { \
        if (!(condition)) \
            return problem; \
    } while (0)

#define CHECK(step) \
    do { \
        const char *found_problem = (step); \
        if (found_problem) \
            return found_problem; \
    } while (0)

// A point of the original.
typedef struct {
    uint64_t address;
    uint16_t inlined;
} Origin;

// One side's targets of a jump through a table: `rest` plus each entry.
typedef struct {
    uint64_t start, rest;
    uint32_t width;  // 0 if there is no table, and the index itself is added
} Targets;

// What holds on every path that comes to a pair of points, or to a jump through a pair of tables.
typedef struct {
    uint64_t old, now, last;
    uint16_t inlined;
    bool is_queued, is_at_join;
    int32_t pushed;
    RegSet differs, spent;
    uint64_t addresses[REG_COUNT];  // the original's registers that hold one, or a switch's entry
    // For tables.
    uint64_t count;
    Targets old_targets, new_targets;
    bool skips_zero;
    RegSet holds_target, holds_entry;  // of the original's registers
    RegSet slots_hold[MAX_SLOTS];      // from the copy's stack pointer up; the same
} Agreement;

struct CopyChecker {
    const Verifier *verifier;
    const Program *program;
    Decoder *decoder;
    uint64_t base;  // the fingerprint of address 0
    Range stubs;    // where all linker stubs are
    Map summaries;  // of the code at an address
    // For one image.
    const Image *image;
    bool has_handlers;
    Unwinding old, now;
    uint64_t fresh, steps_left, where;
    VEC(State) pending;
    VEC(Agreement) agreements;
    Map agreement_index;
    U32Vec queue;
    U64Vec return_addresses;  // by inlined call
    // What was found last, which is usually wanted again.
    const CodeSpan *span;
    Cursor old_code;
    struct {
        uint32_t old, now;
        int64_t pushed;
        RegSet reads;
        Range old_range, new_range;  // where those rows hold
    } equal_rows;
};

static inline uint64_t fresh_id(CopyChecker *c)
{
    return fingerprint(++c->fresh);
}

static inline bool is_in_file(const CopyChecker *c, uint64_t id)
{
    return id - c->base - c->verifier->span.start < c->verifier->span.end - c->verifier->span.start;
}

static inline const InlinedCall *inlined_call(const CopyChecker *c, uint16_t inlined)
{
    return &c->image->inlined.items[inlined - 1];
}

static inline bool lacks_frame(const CopyChecker *c, uint16_t inlined)
{
    return frame_kind(&c->image->inlined, inlined) != FRAME_REAL;
}

static inline const Fragment *fragment_at(const CopyChecker *c, uint64_t address)
{
    for (const Fragment *f = c->image->fragments; f < c->image->fragments + FRAGMENT_COUNT; f++)
        if (address - f->code.address < f->size)
            return f;
    return NULL;
}

// spans.c
const CodeSpan *fragment_span_at(CopyChecker *c, const Fragment *fragment, uint32_t offset);
// The span that ends at an address in the copy, or NULL.
const CodeSpan *span_before(CopyChecker *c, uint64_t address);

// start.c
const char *check_start(CopyChecker *c);

// alone.c: instructions that only one side runs.
// Gives both sides the same new values.
void renew(CopyChecker *c, State *s, RegSet regs);
// What a call does, or a fault that is stepped over.
void forget_at_call(CopyChecker *c, State *s);
const char *read_operand(CopyChecker *c, State *s, Side *side, const Insn *insn, Value *value);
const char *run_old_alone(CopyChecker *c, State *s, const Insn *insn);
const char *run_inserted(CopyChecker *c, State *s, const Insn *insn);

// points.c
// Ends the path at an agreed point, and queues that if it is new or has changed.
const char *agree(CopyChecker *c, const State *s, bool is_at_join);
const char *agree_on_return(CopyChecker *c, const State *s);
const char *agree_at_pad(CopyChecker *c, const State *s, uint64_t old, uint64_t now);
// For a jump whose targets are not the same value.
const char *agree_at_table(CopyChecker *c, const State *s, uint64_t old, uint64_t now);
// The state there. For a table that is on arrival by the entry; false if it has no target.
bool resume(CopyChecker *c, const Agreement *point, uint64_t entry, State *s);

// frames.c
// The row at `now` must recover what the original's does.
const char *check_row(CopyChecker *c, const State *s, Origin origin, uint64_t now);
// The same for each later byte of the instruction.
const char *check_rows_within(CopyChecker *c, const State *s, Origin origin, const Insn *now);
// `now` is the address that an unwinder would look up.
const char *check_handler(CopyChecker *c, const State *s, const Insn *old, uint64_t now);
// Whether inserted code has left the stack and the saved registers as an unwinder needs them.
const char *check_borrowing(CopyChecker *c, const State *s, Origin origin, RegSet changed);

// original.c: moves the original on, through jumps, inlined calls and what has no effect.
// Where a jump to the value leads, in a form that is the same for both sides.
uint64_t destination_of(CopyChecker *c, const State *s, uint64_t id);
bool is_old_twin(const CopyChecker *c, uint64_t address, const Insn *now, Insn *old);
bool decode_old(CopyChecker *c, uint64_t address, Insn *insn);
const char *reach_origin(CopyChecker *c, State *s, Origin origin, Insn *insn);
// For inserted code, which may stand just after its origin too.
const char *approach_origin(CopyChecker *c, State *s, Origin origin);
// Stops there, or at an instruction that it cannot pass, which is `insn`. It stays within the
// inlined call `within`, if that is not 0.
const char *approach_destination(CopyChecker *c, State *s, uint64_t destination, uint16_t within,
                                 Insn *insn, bool *is_there);
const char *enter_inlined(CopyChecker *c, State *s, const Insn *call);
void leave_inlined(CopyChecker *c, State *s, Insn *call);
bool loops_for_ever(CopyChecker *c, State *s);

// transfers.c: control that leaves the copy. All but the first end the path.
const char *check_call(CopyChecker *c, State *s, Origin origin, const Insn *now);
const char *check_return(CopyChecker *c, const State *s);
const char *check_exit(CopyChecker *c, State *s);
const char *check_indirect_jump(CopyChecker *c, State *s, const Insn *now);
// Whether the two are one instruction, but for where they are.
bool same_instruction(const CopyChecker *c, const Insn *old, const Insn *now);
