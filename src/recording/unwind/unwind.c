#include "recording/unwind/unwind.h"

#include "cfi/evaluate.h"
#include "elf/prologue.h"

#include <xxhash.h>

enum {
    MAX_FRAMES = 1 << 18,
    MAX_SEARCH_BYTES = 1 << 16,  // for a return address, beyond where the prologue leaves it
    TRIAL_FRAMES = 6,
    ENTRY_BYTES = 128,  // the dynamic loader's first code has no row
};

// A few hundred lists serve all the frames of a large program.
static uint32_t intern_rules(Unwinder *unwinder, const Rule *rules, size_t count)
{
    uint64_t *end = map_at(&unwinder->rules_by_hash, XXH3_64bits(rules, count * sizeof *rules));
    if (*end < count ||
        memcmp(unwinder->rules.items + *end - count, rules, count * sizeof *rules) != 0) {
        VEC_APPEND(&unwinder->rules, rules, count);
        *end = unwinder->rules.count;
    }
    return (uint32_t)(*end - count);
}

static Way way_by_row(Unwinder *unwinder, const CfiMatch *match)
{
    Way way = {
        .function = (uint32_t)match->start,
        .kind = match->is_signal_frame ? WAY_SIGNAL_ROW : WAY_ROW,
    };
    Rule rules[1 + UNWIND_COLUMNS];
    size_t count = 0;
    rules[count++] = match->row.cfa;
    for (unsigned column = 0; column < UNWIND_COLUMNS; column++) {
        if (match->row.saved[column].kind > RULE_SAME) {
            way.columns |= 1U << column;
            rules[count++] = match->row.saved[column];
        }
    }
    way.rules = intern_rules(unwinder, rules, count);
    if (!(way.columns >> DWARF_RETURN_ADDRESS))
        way.kind = WAY_ROOT;
    return way;
}

static Way find_way(Unwinder *unwinder, Binary *binary, uint64_t site)
{
    Way way = {.function = (uint32_t)site, .kind = WAY_FRAME_POINTER};
    if (!binary || !binary->file.data)
        return way;
    CfiMatch match;
    if (cfi_index_find(&binary->unwind_table, site, &match) || find_debug_row(binary, site, &match))
        return way_by_row(unwinder, &match);
    const ElfFile *elf = &binary->file;
    if (elf->header.e_entry && site - elf->header.e_entry < ENTRY_BYTES)
        way.kind = WAY_ROOT;
    else if (binary->unwind_table.frames.bytes.size)
        way.kind = WAY_STUB;
    return way;
}

static Way way_of(Unwinder *unwinder, Binary *binary, uint32_t frame)
{
    while (unwinder->ways.count <= frame)
        VEC_PUSH(&unwinder->ways, (Way){0});
    Way *way = &unwinder->ways.items[frame];
    if (way->kind == WAY_UNSEEN)
        *way = find_way(unwinder, binary,
                        frame_site(&unwinder->binaries.recording->frames.items[frame]));
    return *way;
}

static bool read_word(void *memory, uint64_t address, uint64_t *word)
{
    return stack_memory_read(memory, address, word);
}

// For a rule that gives a place, this is the place.
static bool apply(Walk *walk, const Rule *rule, uint64_t cfa, uint64_t *value)
{
    const uint64_t *columns = walk->registers.columns;
    if (rule->kind == RULE_AT_OFFSET || rule->kind == RULE_IS_OFFSET)
        *value = cfa + (uint64_t)rule->offset;
    else if (rule->kind == RULE_REGISTER && rule->reg < UNWIND_COLUMNS)
        *value = columns[rule->reg] + (uint64_t)rule->offset;
    else
        return rule->size &&
               cfi_evaluate(rule, &(CfiState){columns, UNWIND_COLUMNS, read_word, &walk->memory},
                            cfa, value);
    return true;
}

static bool is_in_memory(const Rule *rule)
{
    return rule->kind == RULE_AT_OFFSET || rule->kind == RULE_AT_EXPRESSION;
}

// Leaves `column` as it is on failure.
static bool recover(Walk *walk, const Rule *rule, uint64_t cfa, uint64_t *column)
{
    uint64_t value = 0;
    if (!apply(walk, rule, cfa, &value))
        return false;
    if (is_in_memory(rule))
        return stack_memory_read(&walk->memory, value, column);
    *column = value;
    return true;
}

static WalkEnd step_by_row(const Unwinder *unwinder, Walk *walk, const Way *way)
{
    const Rule *rule = &unwinder->rules.items[way->rules];
    const Rule *return_rule = rule + __builtin_popcount(way->columns);
    uint64_t cfa = 0;
    if (!apply(walk, rule, 0, &cfa))
        return WALK_OUT_OF_STACK;
    // Each step must use up stack. But a handler may run on a stack of its own, and vfork keeps its
    // return address in a register.
    bool uses_stack = cfa > walk->registers.columns[DWARF_STACK] && is_in_memory(return_rule);
    bool is_vfork_like = cfa >= walk->registers.columns[DWARF_STACK] && !walk->is_return;
    if (way->kind != WAY_SIGNAL_ROW && !uses_stack && !is_vfork_like)
        return WALK_LOST;
    VEC_LAST(&walk->frames).cfa = cfa;
    Registers caller = walk->registers;
    caller.columns[DWARF_STACK] = cfa;
    for (uint32_t left = way->columns; left; left &= left - 1) {
        int column = __builtin_ctz(left);
        // Compilers leave a rule in force after the pop that has restored its register, when the
        // place is below the copy of the stack.
        if (!recover(walk, ++rule, cfa, &caller.columns[column]) && column == DWARF_RETURN_ADDRESS)
            return WALK_OUT_OF_STACK;
    }
    walk->registers = caller;
    walk->is_return = way->kind != WAY_SIGNAL_ROW;
    return caller.columns[DWARF_RETURN_ADDRESS] ? WALK_GOES_ON : WALK_AT_NULL;
}

// Goes to the caller whose return address is said to lie just below `cfa`.
static WalkEnd step_by_guess(Walk *walk, uint64_t cfa, uint64_t frame_pointer)
{
    uint64_t address = 0;
    if (!stack_memory_read(&walk->memory, cfa - WORD_BYTES, &address))
        return WALK_OUT_OF_STACK;
    if (!space_find(walk->space, address - 1))
        return WALK_LOST;
    walk->registers.columns[DWARF_RETURN_ADDRESS] = address;
    walk->registers.columns[DWARF_STACK] = cfa;
    walk->registers.columns[DWARF_FRAME] = frame_pointer;
    walk->is_return = true;
    return WALK_GOES_ON;
}

static WalkEnd step_without_row(Walk *walk, const Way *way, bool is_in_file)
{
    uint64_t stack = walk->registers.columns[DWARF_STACK];
    uint64_t frame = walk->registers.columns[DWARF_FRAME];
    if (way->kind == WAY_STUB && !walk->is_return &&
        step_by_guess(walk, stack + CALL_PUSH_BYTES, frame) == WALK_GOES_ON)
        return WALK_GOES_ON;
    if (!frame && walk->is_return && is_in_file && way->kind != WAY_STUB)
        return WALK_AT_NULL;
    if (frame < stack || frame % WORD_BYTES)
        return WALK_LOST;
    uint64_t cfa = frame + 2 * WORD_BYTES;
    VEC_LAST(&walk->frames).cfa = cfa;
    if (!stack_memory_read(&walk->memory, frame, &frame))
        return WALK_OUT_OF_STACK;
    return step_by_guess(walk, cfa, frame);
}

// Returns of earlier calls lie about in a frame too, but their callers' frames have been reused.
static bool has_sound_callers(Unwinder *unwinder, Walk *walk, const Way *way)
{
    Walk trial = {walk->pid,    walk->tid,       walk->space,
                  walk->memory, walk->registers, .is_return = walk->is_return};
    VEC_PUSH(&trial.frames, VEC_LAST(&walk->frames));
    WalkEnd end = step_by_row(unwinder, &trial, way);
    bool is_sound = true;
    while (is_sound && end == WALK_GOES_ON && trial.frames.count < TRIAL_FRAMES) {
        uint32_t callee = VEC_LAST(&trial.frames).function;
        end = unwind_step(unwinder, &trial);
        is_sound = end != WALK_LOST && end != WALK_UNMAPPED &&
                   may_return_to(&unwinder->calls, &unwinder->binaries, callee,
                                 VEC_LAST(&trial.frames).frame);
    }
    walk->memory = trial.memory;
    VEC_FREE(&trial.frames);
    return is_sound;
}

// The frame pointer lies just below the first word, from the prologue's size on, that returns from
// a call of this function.
static bool find_frame_pointer(Unwinder *unwinder, Walk *walk, const Binary *binary, const Way *way)
{
    if (!unwinder->calls.decoder)
        unwinder->calls.decoder = decoder_create();
    uint64_t least = walk->registers.columns[DWARF_STACK] +
                     frame_bytes_by_prologue(&binary->file, unwinder->calls.decoder, way->function);
    uint64_t word = 0;
    for (uint64_t cfa = least; cfa < least + MAX_SEARCH_BYTES &&
                               stack_memory_read(&walk->memory, cfa - WORD_BYTES, &word);
         cfa += WORD_BYTES) {
        const Mapping *mapping = space_find(walk->space, word - 1);
        Binary *caller = NULL;
        uint32_t frame =
            mapping ? binaries_frame(&unwinder->binaries, walk->pid, mapping, word, true, &caller)
                    : NONE;
        walk->registers.columns[DWARF_FRAME] = cfa - 2 * WORD_BYTES;
        if (caller &&
            follows_call(&caller->file, unwinder->calls.decoder,
                         unwinder->binaries.recording->frames.items[frame].address) &&
            has_sound_callers(unwinder, walk, way))
            return true;
    }
    return false;
}

// False if the step needs a frame pointer that cannot be found.
static bool supply_frame_pointer(Unwinder *unwinder, Walk *walk, const Binary *binary,
                                 const Way *way)
{
    if (way->kind != WAY_ROW && way->kind != WAY_SIGNAL_ROW)
        return way->kind == WAY_STUB && !walk->is_return;
    const Rule *cfa = &unwinder->rules.items[way->rules];
    bool needs_it = way->kind == WAY_ROW && (cfa->kind != RULE_REGISTER || cfa->reg != DWARF_STACK);
    walk->lacks_frame_pointer = !(way->columns >> DWARF_FRAME & 1);
    return !needs_it || find_frame_pointer(unwinder, walk, binary, way);
}

WalkEnd unwind_step(Unwinder *unwinder, Walk *walk)
{
    uint64_t address = walk->registers.columns[DWARF_RETURN_ADDRESS];
    const Mapping *mapping = space_find(walk->space, address - walk->is_return);
    if (!mapping && walk->frames.count)
        return WALK_UNMAPPED;
    Binary *binary = NULL;
    uint32_t frame =
        binaries_frame(&unwinder->binaries, walk->pid, mapping, address, walk->is_return, &binary);
    Way way = way_of(unwinder, binary, frame);
    VEC_PUSH(&walk->frames, (Activation){.function = way.function, .frame = frame});
    if (!mapping)
        return WALK_UNMAPPED;
    if (way.kind == WAY_ROOT)
        return WALK_AT_ROOT;
    if (walk->lacks_frame_pointer && !supply_frame_pointer(unwinder, walk, binary, &way))
        return WALK_LOST;
    WalkEnd end = way.kind == WAY_ROW || way.kind == WAY_SIGNAL_ROW
                      ? step_by_row(unwinder, walk, &way)
                      : step_without_row(walk, &way, binary != NULL);
    if (end != WALK_GOES_ON)
        return end;
    VEC_LAST(&walk->frames).return_address = walk->registers.columns[DWARF_RETURN_ADDRESS];
    return walk->frames.count < MAX_FRAMES ? WALK_GOES_ON : WALK_LOST;
}

void unwinder_deinit(Unwinder *unwinder)
{
    binaries_deinit(&unwinder->binaries);
    call_checker_deinit(&unwinder->calls);
    VEC_FREE(&unwinder->rules);
    map_deinit(&unwinder->rules_by_hash);
    VEC_FREE(&unwinder->ways);
}
