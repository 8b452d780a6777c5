// Chooses the calls to inline, and prepares the bodies that splice.c puts in their place.
#include "rewrite/passes/passes.h"
#include "rewrite/passes/splice.h"

enum {
    MAX_DEPTH = 5,
    MAX_CALLEE_BYTES = 8192,
    MAX_MOVED_BYTES = 8192,
    MAX_SAMPLED_BYTES = 96,  // samples say too little of which caller matters, and which paths
    BYTES_PER_HEAT = 4,
    COLD_BYTES_PER_BYTE = 4,
    MAX_CONTEXTS = 4096,
    MAX_IMPLIED_COLD_BYTES = 48,
    SMALL_BYTES = 24,  // about what the call costs in code
};

typedef struct {
    Cfg cfg;
    Copy copy;
    FrameKind frame;
} Level;

struct Inliner {
    const Program *program;
    const Heat *heat;
    const bool *is_excluded;
    bool has_shadow_stack;
    bool implies_frames;
    BodyPasses *prepare;
    const void *context;
    Level levels[MAX_DEPTH];
    // The functions whose bodies are being put together, outermost first.
    const Function *chain[MAX_DEPTH + 1];
    AbsorbedCalls *absorbed;
};

Inliner *inliner_create(const Program *program, const Heat *heat, const bool *is_excluded,
                        BodyPasses *prepare, const void *context)
{
    Inliner *inliner = xcalloc(1, sizeof *inliner);
    *inliner = (Inliner){
        program, heat, is_excluded, elf_allows_shadow_stack(&program->elf), .prepare = prepare,
        context};
    // An unwinder pops a shadow stack once for each frame, and SFrame has no expressions.
    inliner->implies_frames = !inliner->has_shadow_stack && !elf_section(&program->elf, ".sframe");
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
    if (heat->profile->sampled && size > MAX_SAMPLED_BYTES)
        return false;
    bool is_main_caller = runs >= scale_count(callee->calls, 9, 10);
    return size <= SMALL_BYTES || (is_main_caller && size <= MAX_MOVED_BYTES) ||
           runs / heat->hot_count >= size / BYTES_PER_HEAT + 1;
}

static bool is_frame_pointer(Reg reg)
{
    return reg != REG_NONE && arch_dwarf_column(reg) == DWARF_FRAME;
}

// Under a frame pointer the stack may be grown, aligned and given back, but not exchanged.
static bool may_switch_stacks(const Rule *cfa, const Insn *insn)
{
    const Form *form = &insn->form;
    if (cfa->reg == DWARF_STACK)
        return insn_has(insn, INSN_SETS_STACK);
    RegSet frame = regs_of_columns(1U << DWARF_FRAME);
    if (insn_has(insn, INSN_SETS_STACK))
        return insn_has(insn, INSN_USES_MEMORY) || !(form->reads & (frame | reg_bit(REG_STACK)));
    return form->writes & frame && form->operation != DOES_POP;
}

// The body goes back without reading its return address, so that must be the one it was given.
static bool may_return_elsewhere(const Cfg *cfg, const Step *step)
{
    const Insn *insn = &step->insn;
    const Form *form = &insn->form;
    const Rule *cfa = &cfg->cfi.rows.items[step->row].cfa;
    if (form->flow == FLOW_RETURN)
        return !cfg_has_no_frame(cfg, step) || form->immediate_size;
    if (cfa->kind != RULE_REGISTER || (cfa->reg != DWARF_STACK && cfa->reg != DWARF_FRAME) ||
        may_switch_stacks(cfa, insn))
        return true;
    if (cfg_has_no_frame(cfg, step) && form->operation == DOES_POP)
        return true;
    bool is_in_frame =
        cfa->reg == DWARF_STACK ? form->base == REG_STACK : is_frame_pointer(form->base);
    int64_t offset = insn_displacement(insn) - cfa->offset;
    return is_in_frame && offset >= -CALL_PUSH_BYTES && offset < 0 &&
           (form->operation != DOES_MOVE || insn_has(insn, INSN_WRITES_MEMORY));
}

// Whether it is a tail call through a pointer that can be made as a call.
static bool is_plain_tail_jump(const Cfg *cfg, const IndirectJump *jump)
{
    const Step *step = &cfg->steps.items[jump->step];
    return jump->kind == JUMP_POINTER && jump->table == NONE && !cfg_jump_is_open(cfg, jump) &&
           cfg_has_no_frame(cfg, step) &&
           !insn_has(&step->insn, INSN_ODD_OPERAND | INSN_UNTRACKED) &&
           !(step->insn.form.reads & reg_bit(REG_STACK));
}

static bool can_be_inlined(const Cfg *cfg)
{
    const Program *program = cfg->program;
    uint32_t odd =
        PART_READS_FLAGS | PART_RETURNS_FLAGS | PART_WORKS_ON_RETURN | PART_CALLS_PROFILER;
    if (cfg->skip || !cfg->cie || program->parts.items[cfg->function->part].marks & odd ||
        !cfg_has_no_frame(cfg, &cfg->steps.items[cfg->blocks.items[cfg->entry].first]))
        return false;
    VEC_EACH (jump, &cfg->jumps)
        if (!is_plain_tail_jump(cfg, jump))
            return false;
    VEC_EACH (step, &cfg->steps) {
        const Insn *insn = &step->insn;
        bool is_probe = program->has_probes && insn->form.flow == FLOW_NOP && insn->form.size == 1;
        if (cfg->blocks.items[step->block].reached && (insn_has(insn, INSN_RIGID | INSN_SYSTEM) ||
                                                       is_probe || may_return_elsewhere(cfg, step)))
            return false;
    }
    return true;
}

static bool leaves_by_other_than_a_call(const Cfg *cfg, uint32_t to)
{
    return to != NONE && cfg->blocks.items[to].kind == BLOCK_EXIT &&
           !is_ordinary_callee(cfg->program, cfg->blocks.items[to].address);
}

static bool is_plain_leaf(const Cfg *cfg)
{
    VEC_EACH (block, &cfg->blocks)
        if (block->reached && (leaves_by_other_than_a_call(cfg, block->next) ||
                               leaves_by_other_than_a_call(cfg, block->taken)))
            return false;
    return !cfg->cie->personality && cfg->cfi.rows.count == 1 &&
           cfg->cfi.rows.items[0].saved[DWARF_RETURN_ADDRESS].kind == RULE_AT_OFFSET;
}

static FrameKind frame_for_op(const Op *op)
{
    const Form *form = &op->form;
    if (form->flow == FLOW_RETURN || form->traits & INSN_LANDING)
        return FRAME_NONE;
    if (form->flow != FLOW_NEXT || (form->reads | form->writes) & reg_bit(REG_STACK))
        return FRAME_REAL;
    return form_is_pure(form) ? FRAME_NONE : FRAME_IMPLIED;
}

// A signal that comes in a leaf with no frame could as well have come just before its call. One
// with an implied frame stays whole in the hot fragment, with the place that it returns to.
static FrameKind choose_frame(const Inliner *inliner, const Copy *body)
{
    FrameKind frame = is_plain_leaf(body->cfg) ? FRAME_NONE : FRAME_REAL;
    uint32_t cold_bytes = 0;
    bool returns = false;
    VEC_EACH (node, &body->nodes) {
        cold_bytes += node->count ? 0 : node_size(node);
        VEC_EACH (op, &node->ops) {
            frame = MAX(frame, frame_for_op(op));
            returns |= node->count && op->form.flow == FLOW_RETURN;
        }
    }
    bool can_imply = inliner->implies_frames && returns && cold_bytes <= MAX_IMPLIED_COLD_BYTES;
    return frame == FRAME_IMPLIED && !can_imply ? FRAME_REAL : frame;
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
    level->frame = choose_frame(inliner, &level->copy);
    if (level->frame == FRAME_REAL && inliner->heat->leaves_cold)
        leave_cold_blocks(&level->copy, inliner->heat);
    scale_counts(&level->copy, runs);
    inliner->prepare(inliner->context, &level->copy);
    return &level->copy;
}

// Returns how many of the node's ops are still to be looked at.
static size_t try_call(Inliner *inliner, Copy *host, uint32_t index, size_t at, int depth)
{
    const Op call = copy_node(host, index)->ops.items[at];
    uint64_t runs = copy_node(host, index)->count;
    Copy *body = prepare_body(inliner, &call, runs, depth);
    if (!body)
        return at;
    Splice splice = {host, body, host->is_debugged ? FRAME_REAL : inliner->levels[depth].frame,
                     inliner->has_shadow_stack};
    size_t absorbed = inliner->absorbed->count;
    if (depth + 1 < MAX_DEPTH)
        inline_into(inliner, body, depth + 1);
    bool fits = host->inlined.count + body->inlined.count < MAX_CONTEXTS;
    uint32_t left = fits ? splice_body(&splice, index, at) : NONE;
    if (left == NONE) {
        inliner->absorbed->count = absorbed;
        return at;
    }
    VEC_PUSH(inliner->absorbed, {call.ref.target, runs});
    return left;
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
                at = try_call(inliner, host, index, at, depth);
}

void inline_calls(Inliner *inliner, Copy *copy, AbsorbedCalls *absorbed)
{
    inliner->absorbed = absorbed;
    inline_into(inliner, copy, 0);
}
