#include "rewrite/passes/spare_pages.h"

#include "base/memory.h"
#include "program/outline.h"

#include <stdlib.h>

enum {
    WINDOW_BYTES = 64 << 10,
    // A function whose blocks all run this many times less than a hot one has no time to give.
    SELDOM = 64,
    FEW_WINDOWS = 32,   // any other input touches them all
    KEPT_PERCENT = 75,  // of the windows that ran
};

typedef struct {
    uint64_t direct_calls;
    bool is_named;  // by a call in a function that ran
} Callers;

static void note_calls(const Program *program, Decoder *decoder, const FunctionCounts *counts,
                       Callers *callers)
{
    const Function *function = program_function_starting(program, counts->address);
    EACH_PART (part, program, function) {
        Cursor code = part_bytes(program, part);
        for (Insn insn; next_instruction(decoder, &code, &insn);) {
            bool is_inner = insn.target >= part->start && insn.target < part->end;
            const Function *callee = insn.form.flow >= FLOW_CALL && insn.target && !is_inner
                                         ? program_callee(program, &insn)
                                         : NULL;
            Callers *known = callee ? &callers[callee - program->functions.items] : NULL;
            if (known)
                *known = (Callers){count_add(known->direct_calls, counts_at(counts, insn.address)),
                                   true};
        }
    }
}

// By function. The caller frees it.
static Callers *find_callers(const Program *program, const Profile *profile)
{
    Callers *callers = xcalloc(program->functions.count, sizeof *callers);
    Decoder *decoder = decoder_create();
    VEC_EACH (counts, &profile->functions)
        if (program_function_starting(program, counts->address))
            note_calls(program, decoder, counts, callers);
    decoder_destroy(decoder);
    return callers;
}

static bool ran_seldom(const Heat *heat, const FunctionCounts *counts)
{
    VEC_EACH (block, &counts->blocks)
        if (block->count >= heat->hot_count / SELDOM)
            return false;
    return true;
}

static bool is_little(const Program *program, const Profile *profile)
{
    uint64_t bytes = 0;
    VEC_EACH (counts, &profile->functions) {
        const Function *function = program_function_starting(program, counts->address);
        bytes += function ? function->size : 0;
    }
    return bytes < WINDOW_BYTES;
}

// Fills `entered` with the windows that hold an old entry in use. Returns whether most will
// be mapped.
static bool find_entered_windows(const Program *program, const Profile *profile,
                                 const Callers *callers, const bool *moves, Map *entered)
{
    Map ran = {0};
    for (size_t i = 0; i < program->functions.count; i++) {
        uint64_t address = program->functions.items[i].address;
        const FunctionCounts *counts = profile_function(profile, address);
        if (counts)
            map_at(&ran, address / WINDOW_BYTES);
        if (counts && !moves[i] && counts->calls > callers[i].direct_calls)
            *map_at(entered, address / WINDOW_BYTES) = true;
    }
    bool is_most = ran.count <= FEW_WINDOWS || 100 * entered->count >= KEPT_PERCENT * ran.count;
    map_deinit(&ran);
    return is_most;
}

PagePlan plan_pages(const Program *program, const Heat *heat, const bool *moves)
{
    const Profile *profile = heat->profile;
    PagePlan plan = {0};
    if (profile->sampled || is_little(program, profile))
        return plan;
    Callers *callers = find_callers(program, profile);
    Map entered = {0};
    plan.keeps_old_text = find_entered_windows(program, profile, callers, moves, &entered);
    for (uint32_t i = 0; i < program->functions.count; i++) {
        uint64_t address = program->functions.items[i].address;
        const FunctionCounts *counts = profile_function(profile, address);
        if (plan.keeps_old_text && counts && ran_seldom(heat, counts))
            VEC_PUSH(&plan.seldom_run, i);
        if (!plan.keeps_old_text && !counts && callers[i].is_named &&
            !map_find(&entered, address / WINDOW_BYTES))
            VEC_PUSH(&plan.missed, i);
    }
    map_deinit(&entered);
    free(callers);
    return plan;
}

typedef struct {
    double work_per_byte;
    uint32_t function;
} Ranked;

static ORDER(coldest_first, Ranked, RISING(work_per_byte), RISING(function));

PagePlan plan_cut(const Program *program, const Profile *profile, uint64_t percent)
{
    PagePlan plan = {.keeps_old_text = !profile->sampled};
    VEC(Ranked) ranking = {0};
    uint64_t bytes = 0;
    for (uint32_t i = 0; i < program->functions.count; i++) {
        const Function *function = &program->functions.items[i];
        const FunctionCounts *counts = profile_function(profile, function->address);
        if (counts) {
            VEC_PUSH(&ranking, {function_counts_work(counts) / (double)MAX(function->size, 1), i});
            bytes += function->size;
        }
    }
    VEC_SORT(&ranking, coldest_first);
    for (uint64_t i = 0, cut = 0; i + 1 < ranking.count && 100 * cut < percent * bytes; i++) {
        VEC_PUSH(&plan.seldom_run, ranking.items[i].function);
        cut += program->functions.items[ranking.items[i].function].size;
    }
    VEC_FREE(&ranking);
    return plan;
}

void page_plan_deinit(PagePlan *plan)
{
    VEC_FREE(&plan->seldom_run);
    VEC_FREE(&plan->missed);
}
