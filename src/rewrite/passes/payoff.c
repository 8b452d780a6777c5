#include "rewrite/passes/payoff.h"

enum {
    INLINED_CALL_JUMPS = 2,
    LOOK_UP_JUMPS = 4,
    MANY_LOOK_UPS = 1000000,
    // In ordinary code a fifth of the branches that run are always taken, and layout takes away
    // about 60% of all that are taken. Tight loops keep the second low too.
    ALWAYS_TAKEN_PERCENT = 12,
    LAID_OUT_PERCENT = 40,
    // Beyond this the caches cannot hold what runs, and every copy helps.
    CACHED_BYTES = 1 << 20,
    BYTES_PER_SAVED_JUMP = 100,  // of executed code; about one instruction in 25
};

#define ENTRY_JUMP_COST 1.5

void count_old_jumps(const Copy *copy, CallerProfile *summary)
{
    const Cfg *cfg = copy->cfg;
    for (uint32_t i = 0; i < cfg->code_blocks; i++) {
        const Node *node = copy_node(copy, i);
        bool jumps = cfg_last_step(cfg, &cfg->blocks.items[i])->insn.form.flow == FLOW_JUMP;
        summary->old_taken += node->taken_count + (jumps ? node->next_count : 0);
        summary->branches += node->count && node->taken != NONE;
        summary->always_taken += node->taken_count && !node->next_count;
    }
    VEC_EACH (jump, &cfg->jumps)
        if (jump->table != NONE && jump->kind != JUMP_TABLE)
            summary->look_ups += copy_node(copy, cfg->steps.items[jump->step].block)->count;
    summary->work += function_counts_work(copy->counts);
    VEC_EACH (block, &copy->counts->blocks)
        summary->ran_bytes += block->count ? block->size : 0;
}

static bool is_laid_out(const CallerProfile *functions, size_t count)
{
    double before = 0;
    double after = 0;
    uint64_t bytes = 0;
    uint64_t branches = 0;
    uint64_t always_taken = 0;
    for (const CallerProfile *each = functions; each < functions + count; each++) {
        before += (double)each->old_taken;
        after += (double)remaining_part(each, each->taken);
        bytes += each->ran_bytes;
        branches += each->branches;
        always_taken += each->always_taken;
    }
    return bytes < CACHED_BYTES && 100 * always_taken < ALWAYS_TAKEN_PERCENT * branches &&
           100 * (before - after) < LAID_OUT_PERCENT * before;
}

// The caller frees it.
static uint64_t *count_entry_jumps(const CallerProfile *functions, size_t count)
{
    uint64_t *jumps = xcalloc(count + 1, sizeof *jumps);
    for (size_t i = 0; i < count; i++)
        jumps[i] = functions[i].takes_pointers ? 0 : functions[i].remaining;
    for (const CallerProfile *caller = functions; caller < functions + count; caller++) {
        VEC_EACH (call, &caller->calls) {
            uint64_t *left = &jumps[find_caller_profile(functions, count, call->callee)];
            *left -= call->is_direct ? MIN(*left, remaining_part(caller, call->count)) : 0;
        }
    }
    return jumps;
}

// What a copy saves in jumps, and the bytes that it executes, with those of its inlined callees.
typedef struct {
    double saved, work;
} Balance;

static Balance balance_of(const CallerProfile *functions, size_t count, const CallerProfile *host)
{
    Balance balance = {(double)host->old_taken - (double)host->taken -
                           LOOK_UP_JUMPS * (double)host->look_ups,
                       host->work};
    VEC_EACH (call, &host->absorbed) {
        balance.saved += INLINED_CALL_JUMPS * (double)call->count;
        const CallerProfile *callee =
            functions + find_caller_profile(functions, count, call->callee);
        if (callee == functions + count)
            continue;
        double share = (double)call->count / (double)MAX(callee->entries, call->count);
        balance.saved += share * (double)callee->old_taken;
        balance.work += share * callee->work;
    }
    return balance;
}

static void mark_low_gains(const CallerProfile *functions, size_t count, bool *is_poor)
{
    uint64_t *entry_jumps = count_entry_jumps(functions, count);
    for (size_t i = 0; i < count; i++) {
        Balance balance = balance_of(functions, count, &functions[i]);
        is_poor[i] = balance.saved <=
                     balance.work / BYTES_PER_SAVED_JUMP + ENTRY_JUMP_COST * (double)entry_jumps[i];
    }
    free(entry_jumps);
}

bool *find_poor_copies(const CallerProfile *functions, size_t count, bool may_be_strict)
{
    bool *is_poor = xcalloc(count, sizeof *is_poor);
    if (may_be_strict && is_laid_out(functions, count)) {
        mark_low_gains(functions, count, is_poor);
        return is_poor;
    }
    for (size_t i = 0; i < count; i++)
        is_poor[i] = functions[i].look_ups >= MANY_LOOK_UPS &&
                     balance_of(functions, count, &functions[i]).saved < 0;
    return is_poor;
}
