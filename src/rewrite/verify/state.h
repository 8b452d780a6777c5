// The original and its copy, side by side at one moment, as symbolic values.
//
// A value is kept as its fingerprint. Whatever is unknown is a pseudo-random number, an unknown
// function is a hash of its inputs, and sums are exact. So two values are the same term, up to
// linear arithmetic, if their fingerprints are equal; and a value is a number, or an address in the
// file, if its fingerprint lies in that narrow range.
#pragma once

#include "arch/arch.h"

enum {
    MAX_FACTS = 16,
    MAX_SLOTS = 6,
    FLAG_COUNT = REGS_COUNT - REG_COUNT,
};

// The low `width` bytes of `id`, zero-extended.
typedef struct {
    uint64_t id;
    uint32_t width;
} Value;

typedef enum {
    FACT_BELOW,
    FACT_EQUAL,
    FACT_UNEQUAL,
} FactKind;

// What a branch or a mask has shown of a value.
typedef struct {
    Value value;
    uint64_t number;
    FactKind kind;
} Fact;

// The last load from the file, at `start` + `scale` * `index`, where `index` < `limit`.
typedef struct {
    uint64_t start, index, limit;
    uint32_t scale;
    Value entry;
} Lookup;

typedef struct {
    uint64_t pc;
    Value regs[REGS_COUNT];
    Fact compared;  // what the flags say, if its width is not 0
    Lookup lookup;
} Side;

// A word that inserted code has put below the original's stack pointer.
typedef struct {
    uint64_t address;
    Value value;
} Slot;

typedef struct {
    Side old, now;
    uint64_t last;      // the original's last instruction, or 0 at its entry
    uint64_t memory;    // the program's, which is the same on both sides
    uint64_t owed;      // an address that inserted code has read, and the original must; or 0
    uint32_t unpaired;  // instructions in a row
    uint16_t inlined;   // the call that the original is inside, as in Place
    uint16_t returned;  // the one with a frame that it has just left, or 0
    bool has_passed_join;
    bool is_red_zone_changed;  // only a call makes that harmless
    uint32_t slot_count, fact_count;
    Slot slots[MAX_SLOTS];
    Fact facts[MAX_FACTS];
    uint64_t pushed_flags;  // the word that holds `saved_flags`
    Value saved_flags[FLAG_COUNT];
} State;

static inline uint64_t fingerprint(uint64_t seed)
{
    seed = (seed ^ 0x5851f42d4c957f2dU) * 0x9e3779b97f4a7c15U;
    seed = (seed ^ seed >> 32) * 0xd6e8feb86659fd93U;
    return seed ^ seed >> 32;
}

static inline Value word_value(uint64_t id)
{
    return (Value){id, WORD_BYTES};
}

// The fingerprint of the whole word.
static inline uint64_t whole(Value value)
{
    return value.width == WORD_BYTES ? value.id : fingerprint(value.id + value.width);
}

static inline bool same_value(Value a, Value b)
{
    return a.id == b.id && a.width == b.width;
}

static inline bool is_number(uint64_t id)
{
    return id + INT32_MAX + 1 < (uint64_t)3 << 31;
}

// Those of `regs` that the two sides may disagree on.
static inline RegSet differing(const State *s, RegSet regs)
{
    RegSet found = 0;
    for (; regs; regs &= regs - 1)
        if (!same_value(s->old.regs[__builtin_ctz(regs)], s->now.regs[__builtin_ctz(regs)]))
            found |= regs & -regs;
    return found;
}

// A switch leaves its target in a register: the old one on one side, and the copy's on the other;
// and flags to match. The copy may not read that, but may leave it for a callee to overwrite.
static inline Value spent_twin(Value old)
{
    return word_value(whole(old) + fingerprint(1));
}

static inline RegSet spent_among(const State *s, RegSet regs)
{
    RegSet found = 0;
    for (; regs; regs &= regs - 1)
        if (same_value(spent_twin(s->old.regs[__builtin_ctz(regs)]),
                       s->now.regs[__builtin_ctz(regs)]))
            found |= regs & -regs;
    return found;
}

static inline uint64_t stack_of(const Side *side)
{
    return whole(side->regs[REG_STACK]);
}

// How much lower the copy's stack pointer is.
static inline int64_t pushed_bytes(const State *s)
{
    return (int64_t)(stack_of(&s->old) - stack_of(&s->now));
}

static inline void move_stack(Side *side, int64_t bytes)
{
    side->regs[REG_STACK] = word_value(stack_of(side) + (uint64_t)bytes);
}

Value narrowed(Value value, unsigned width);
Value sign_extended(Value value);
Value loaded(const State *s, uint64_t address, unsigned width);
// `base` is the fingerprint of address 0 of the file.
uint64_t operand_address(const Side *side, const Insn *insn, uint64_t base);

void learn(State *s, Fact fact);
// From a branch that has found this condition true. The original is trusted where it tests only
// the lower half of an index.
void learn_condition(State *s, const Side *side, uint8_t condition);
// Whether the flags come from two constants, of which the condition is known to be false.
bool rules_out(const Side *side, uint8_t condition);
// The value is below this; 0 if nothing is known.
uint64_t bound_of(const State *s, Value value);
// NULL if there is none.
const Fact *find_fact(const State *s, FactKind kind, uint64_t id);
bool has_no_shadow_stack(const State *s);

// The instruction's result as an unknown function of what it reads.
uint64_t unknown_result(const Side *side, const Insn *insn, Value source);
// Gives every register that the instruction writes a value that follows from `unknown`.
void write_unknown(Side *side, const Form *form, uint64_t unknown);
// The same, but for what is modelled. It does not touch memory: `source` is the operand's value.
void evaluate(State *s, Side *side, const Insn *insn, Value source, uint64_t base,
              uint64_t unknown);
