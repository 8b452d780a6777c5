// Puts a callee's body in place of a call to it.
//
// The stack keeps its shape: a word is left where the return address would be, unless the callee
// never looks at the stack, so alignment and stack arguments are right. The unwinder sees one frame
// that holds both functions. Nothing in the body can leave for the callee's old code, which would
// return through that word, and no exception can reach the caller's landing pad from under the
// callee's frame.
#include "rewrite/passes/passes.h"

enum {
    MAX_DEPTH = 3,
    MAX_CALLEE_BYTES = 8192,
    MAX_MOVED_BYTES = 4096,
    BYTES_PER_HEAT = 4,
    COLD_BYTES_PER_BYTE = 4,
    MAX_CONTEXTS = 4096,
    SMALL_BYTES = 24,  // about what the call costs in code
};

typedef struct {
    Cfg cfg;
    Copy copy;
} Level;

struct Inliner {
    const Program *program;
    const Heat *heat;
    const bool *is_excluded;
    InlineScope scope;
    BodyPasses *prepare;
    const void *context;
    Level levels[MAX_DEPTH];
    // The functions whose bodies are being put together, outermost first.
    const Function *chain[MAX_DEPTH + 1];
    AbsorbedCalls *absorbed;
};

// One call being replaced.
typedef struct {
    Copy *host;
    const Copy *body;
    Op call;
    U32Vec rows;  // the host's row for each of the body's
    bool needs_slot;
    uint32_t first_node, after;
    uint16_t context;
} Splice;

Inliner *inliner_create(const Program *program, const Heat *heat, const bool *is_excluded,
                        InlineScope scope, BodyPasses *prepare, const void *context)
{
    Inliner *inliner = xcalloc(1, sizeof *inliner);
    *inliner = (Inliner){program, heat, is_excluded, scope, prepare, .context = context};
    for (int i = 0; i < MAX_DEPTH; i++)
        cfg_init(&inliner->levels[i].cfg, program);
    return inliner;
}

void inliner_destroy(Inliner *inliner)
{
    for (int i = 0; inliner && i < MAX_DEPTH; i++) {
        copy_deinit(&inliner->levels[i].copy);
        cfg_deinit(&inliner->levels[i].cfg);
    }
    free(inliner);
}

// A body is worth its room in the cache if it is tiny, if it replaces the callee's own copy there,
// or if the call is hot in proportion to its size. Its cold blocks are copied too, and take memory.
static bool is_worth_it(const Heat *heat, const Function *function, const FunctionCounts *callee,
                        uint64_t runs)
{
    uint64_t size = 0;
    VEC_EACH (block, &callee->blocks)
        size += block->count ? block->size : 0;
    size += (function->size - MIN(size, function->size)) / COLD_BYTES_PER_BYTE;
    bool is_main_caller = runs >= scale_count(callee->calls, 9, 10);
    return size <= SMALL_BYTES || (is_main_caller && size <= MAX_MOVED_BYTES) ||
           runs / heat->hot_count >= size / BYTES_PER_HEAT + 1;
}

static bool touches_return_address(const Cfg *cfg, const Step *step)
{
    const Form *form = &step->insn.form;
    const Rule *cfa = &cfg->cfi.rows.items[step->row].cfa;
    if (cfa->kind != RULE_REGISTER || cfa->reg != DWARF_STACK)
        return true;
    if (form->flow == FLOW_RETURN)
        return cfa->offset != CALL_PUSH_BYTES || form->immediate_size;
    bool is_top = cfa->offset == CALL_PUSH_BYTES;
    if (is_top && (form->operation == DOES_POP || form->src == REG_STACK))
        return true;
    int64_t offset = insn_displacement(&step->insn) - cfa->offset;
    return form->base == REG_STACK && offset >= -CALL_PUSH_BYTES && offset < 0;
}

static bool exit_is_tail_call(const Cfg *cfg, const Block *from, uint32_t to)
{
    const Step *last = cfg_last_step(cfg, from);
    if (to == NONE || cfg->blocks.items[to].kind != BLOCK_EXIT)
        return true;
    if (last->marks & STEP_NO_RETURN)
        return insn_is_call(&last->insn);
    uint64_t address = cfg->blocks.items[to].address;
    const Part *part = program_part_at(cfg->program, address);
    return last->insn.target == address && cfg_has_no_frame(cfg, last) &&
           (program_stub(cfg->program, address) ||
            (program_function_starting(cfg->program, address) && part->marks & PART_CALLED &&
             !(part->marks & PART_WORKS_ON_RETURN)));
}

static bool can_be_inlined(const Cfg *cfg)
{
    const Program *program = cfg->program;
    uint32_t odd = PART_READS_FLAGS | PART_RETURNS_FLAGS | PART_WORKS_ON_RETURN;
    if (cfg->skip || !cfg->cie || cfg->has_lsda || cfg->jumps.count ||
        program->parts.items[cfg->function->part].marks & odd ||
        !cfg_has_no_frame(cfg, &cfg->steps.items[cfg->blocks.items[cfg->entry].first]))
        return false;
    for (const Block *block = cfg->blocks.items; block < cfg->blocks.items + cfg->code_blocks;
         block++) {
        if (!block->reached)
            continue;
        if (!exit_is_tail_call(cfg, block, block->next) ||
            !exit_is_tail_call(cfg, block, block->taken))
            return false;
        for (const Step *step = &cfg->steps.items[block->first]; step <= cfg_last_step(cfg, block);
             step++)
            if (insn_has(&step->insn, INSN_RIGID | INSN_SYSTEM | INSN_SETS_STACK) ||
                touches_return_address(cfg, step) ||
                (program->has_probes && step->insn.form.flow == FLOW_NOP &&
                 step->insn.form.size == 1))
                return false;
    }
    return true;
}

static bool uses_stack(const Cfg *cfg)
{
    VEC_EACH (step, &cfg->steps)
        if (step->insn.form.flow != FLOW_RETURN &&
            (step->insn.form.reads | step->insn.form.writes) & reg_bit(REG_STACK))
            return true;
    return false;
}

// The block that control would run into from the end of this one, past any filler; or NONE.
static uint32_t block_after(const Cfg *cfg, uint32_t index)
{
    do
        index = cfg_block_at(cfg, insn_end(&cfg_last_step(cfg, &cfg->blocks.items[index])->insn));
    while (index != NONE && !cfg->blocks.items[index].reached);
    return index;
}

// A call that was taken not to return has no old body to go back to here, so it goes on in the
// copy. If it ends the function, the compiler itself knew that it cannot return.
static void close_dead_ends(Copy *body)
{
    const Cfg *cfg = body->cfg;
    for (uint32_t i = 0; i < cfg->code_blocks; i++) {
        const Step *last = cfg_last_step(cfg, &cfg->blocks.items[i]);
        if (!cfg->blocks.items[i].reached || !(last->marks & STEP_NO_RETURN))
            continue;
        Node *node = copy_node(body, i);
        node->next = block_after(cfg, i);
        if (node->next == NONE)
            VEC_PUSH(&node->ops,
                     {code_trap(), ROLE_TRAP, .flow = FLOW_TRAP, .place = place_of_step(last)});
    }
}

static void scale_counts(Copy *body, uint64_t runs)
{
    uint64_t calls = body->counts->calls;
    VEC_EACH (node, &body->nodes) {
        uint64_t *counts[] = {&node->count, &node->next_count, &node->taken_count};
        for (size_t i = 0; i < COUNT_OF(counts); i++)
            *counts[i] = *counts[i] ? MAX(scale_count(*counts[i], runs, calls), 1) : 0;
    }
}

static bool combine_rows(Splice *splice)
{
    CfiTable *host = &splice->host->cfg->cfi;
    VEC_EACH (row, &splice->body->cfg->cfi.rows) {
        CfiRow both = host->rows.items[splice->call.place.row];
        if (!cfi_absorb_callee(&both, row) ||
            !cfi_shift_stack(&both, splice->needs_slot ? 0 : -CALL_PUSH_BYTES))
            return false;
        VEC_PUSH(&splice->rows, cfi_intern(host, &both));
    }
    return true;
}

static Place moved_place(const Splice *splice, Place place)
{
    return (Place){place.origin, splice->rows.items[place.row], splice->call.place.site,
                   place.pushed, (uint16_t)(splice->context + place.inlined)};
}

// Returns a node that does what a return does to the stack, and goes on to `next`.
static uint32_t add_way_out(Splice *splice, uint32_t next, uint64_t count)
{
    Place place = splice->call.place;
    place.pushed = splice->needs_slot ? CALL_PUSH_BYTES : 0;
    Probe probe = {splice->host, copy_add_node(splice->host, place, next), place};
    if (splice->needs_slot)
        probe_add(&probe, code_grow_stack(-CALL_PUSH_BYTES));
    Node *node = copy_node(splice->host, probe.node);
    node->count = node->next_count = count;
    return probe.node;
}

static uint32_t moved_edge(Splice *splice, uint32_t to, uint64_t count)
{
    if (to == NONE || copy_node(splice->body, to)->kind == BLOCK_CODE)
        return to == NONE ? NONE : splice->first_node + to;
    uint32_t way = add_way_out(splice, splice->after, count);
    VEC_PUSH(&copy_node(splice->host, way)->ops,
             {code_call(), ROLE_CALL, .flow = FLOW_CALL,
              .ref = {copy_node(splice->body, to)->address, .kind = REF_CALLEE},
              splice->call.place});
    return way;
}

static void move_node(Splice *splice, uint32_t index)
{
    Node node = *copy_node(splice->body, index);
    if (node.kind != BLOCK_CODE || node.start.origin == 0)
        return;
    const Op *ops = node.ops.items;
    size_t count = node.ops.count;
    node.ops = copy_node(splice->host, splice->first_node + index)->ops;
    node.next = moved_edge(splice, node.next, node.next_count);
    node.taken = moved_edge(splice, node.taken, node.taken_count);
    for (size_t i = 0; i < count; i++) {
        Op op = ops[i];
        op.place = moved_place(splice, op.place);
        if (op.flow != FLOW_RETURN) {
            VEC_PUSH(&node.ops, op);
            continue;
        }
        node.next = add_way_out(splice, splice->after, node.count);
        node.next_count = node.count;
    }
    node.start = moved_place(splice, node.start);
    node.branch = moved_place(splice, node.branch);
    node.leaving = moved_place(splice, node.leaving);
    *copy_node(splice->host, splice->first_node + index) = node;
}

static void splice_body(Splice *splice, uint32_t index, size_t at)
{
    Copy *host = splice->host;
    const Copy *body = splice->body;
    VEC_PUSH(&host->inlined, {splice->call.place.origin, splice->call.ref.target, 0});
    splice->context = (uint16_t)host->inlined.count;
    VEC_EACH (inner, &body->inlined)
        VEC_PUSH(&host->inlined,
                 {inner->site, inner->callee, (uint16_t)(splice->context + inner->parent)});

    splice->after = copy_split_after(host, index, at);
    copy_node(host, index)->ops.count--;
    if (splice->needs_slot)
        probe_add(&(Probe){host, index, splice->call.place}, code_grow_stack(CALL_PUSH_BYTES));
    splice->first_node = (uint32_t)host->nodes.count;
    copy_node(host, index)->next = splice->first_node + body->entry;
    for (size_t i = 0; i < body->nodes.count; i++)
        copy_add_node(host, splice->call.place, NONE);
    for (uint32_t i = 0; i < body->nodes.count; i++)
        move_node(splice, i);
}

static void inline_into(Inliner *inliner, Copy *host, int depth);

static bool is_on_chain(const Inliner *inliner, const Function *function, int depth)
{
    for (int i = 0; i <= depth; i++)
        if (inliner->chain[i] == function)
            return true;
    return false;
}

// Returns the callee's body, with its counts for this call alone; or NULL.
static Copy *prepare_body(Inliner *inliner, const Op *call, uint64_t runs, int depth)
{
    const Function *callee = program_function_starting(inliner->program, call->ref.target);
    const FunctionCounts *counts =
        callee ? profile_function(inliner->heat->profile, callee->address) : NULL;
    if (!counts || callee->size > MAX_CALLEE_BYTES || is_on_chain(inliner, callee, depth) ||
        inliner->is_excluded[callee - inliner->program->functions.items] ||
        !is_worth_it(inliner->heat, callee, counts, runs))
        return NULL;
    Level *level = &inliner->levels[depth];
    cfg_build(&level->cfg, callee);
    if (!can_be_inlined(&level->cfg))
        return NULL;
    copy_start(&level->copy, &level->cfg);
    attach_counts(&level->copy, counts);
    scale_counts(&level->copy, runs);
    close_dead_ends(&level->copy);
    inliner->prepare(inliner->context, &level->copy);
    return &level->copy;
}

// A tail call does not count: it gives up the frame in any case.
static bool is_leaf(const Copy *body)
{
    VEC_EACH (node, &body->nodes)
        VEC_EACH (op, &node->ops)
            if (op->flow == FLOW_CALL || op->flow == FLOW_CALL_INDIRECT)
                return false;
    return true;
}

static void try_call(Inliner *inliner, Copy *host, uint32_t index, size_t at, int depth)
{
    const Op call = copy_node(host, index)->ops.items[at];
    uint64_t runs = copy_node(host, index)->count;
    Copy *body = prepare_body(inliner, &call, runs, depth);
    if (!body)
        return;
    Splice splice = {host, body, call, .needs_slot = uses_stack(body->cfg)};
    bool has_pad = call.place.site != NONE && host->pads.items[call.place.site] != NONE;
    if (has_pad && splice.needs_slot)
        return;

    size_t absorbed = inliner->absorbed->count;
    if (depth + 1 < MAX_DEPTH)
        inline_into(inliner, body, depth + 1);
    if ((inliner->scope == INLINE_ANY || is_leaf(body)) &&
        host->inlined.count + body->inlined.count < MAX_CONTEXTS && combine_rows(&splice)) {
        splice_body(&splice, index, at);
        VEC_PUSH(inliner->absorbed, {call.ref.target, runs});
    } else {
        inliner->absorbed->count = absorbed;
    }
    VEC_FREE(&splice.rows);
}

static void inline_into(Inliner *inliner, Copy *host, int depth)
{
    inliner->chain[depth] = host->cfg->function;
    uint32_t count = host->cfg->cie ? (uint32_t)host->nodes.count : 0;
    for (uint32_t index = 0; index < count; index++)
        // Backwards, so that what is still to be looked at stays in this node.
        for (size_t at = copy_node(host, index)->ops.count; at-- > 0;)
            if (copy_node(host, index)->count >= inliner->heat->hot_count &&
                copy_node(host, index)->ops.items[at].ref.kind == REF_CALLEE)
                try_call(inliner, host, index, at, depth);
}

void inline_calls(Inliner *inliner, Copy *copy, AbsorbedCalls *absorbed)
{
    inliner->absorbed = absorbed;
    inline_into(inliner, copy, 0);
}
