#include "profile/observed.h"

#include "profile/cfg_flow.h"
#include "profile/sampled.h"

typedef struct {
    bool has_records;  // of its own instructions
    uint64_t calls;    // from other functions
} Activity;

// What is seen of one function.
typedef struct {
    const Cfg *cfg;
    FlowGraph graph;
    VEC(TargetCount) targets;
} Evidence;

static void add_count(FlowCount *flow, uint64_t count)
{
    if (flow)
        *flow = (FlowCount){count_add(flow->count, count), true};
}

static void add_target(Evidence *evidence, const Insn *insn, const Observation *record)
{
    bool is_here = program_function_starting(evidence->cfg->program, record->to);
    if (!insn_has(insn, INSN_PC_RELATIVE))
        VEC_PUSH(&evidence->targets, {insn->address, is_here ? record->to : 0, record->count});
}

static bool add_call(Evidence *evidence, const Insn *insn, const Observation *record)
{
    const Cfg *cfg = evidence->cfg;
    // Some tools also record the way on from a call.
    if (record->to == insn_end(insn))
        return true;
    FlowCount *calls = &evidence->graph.edges.items[0].flow;
    if (record->to == cfg->function->address)
        calls->count = count_add(calls->count, record->count);
    FlowCount *block = &evidence->graph.nodes.items[cfg_block_at(cfg, insn->address)];
    block->count = MAX(block->count, record->count);
    if (insn->form.flow == FLOW_CALL_INDIRECT)
        add_target(evidence, insn, record);
    return insn->form.flow == FLOW_CALL_INDIRECT || !record->to || record->to == insn->target ||
           program_slot_of(cfg->program, insn);
}

static bool add_jump(Evidence *evidence, const Step *step, const Observation *record)
{
    const Cfg *cfg = evidence->cfg;
    const Insn *insn = &step->insn;
    const Block *block = &cfg->blocks.items[step->block];
    bool is_branch = insn->form.flow == FLOW_BRANCH;
    bool is_taken =
        record->to == insn->target || (!cfg_owns(cfg, insn->target) && !cfg_owns(cfg, record->to));
    if (!is_taken && !(is_branch && record->to == insn_end(insn)))
        return false;
    uint32_t to = is_taken && is_branch ? block->taken : block->next;
    add_count(cfg_flow_edge(&evidence->graph, step->block, to), record->count);
    return true;
}

static bool add_indirect_jump(Evidence *evidence, const Step *step, const Observation *record)
{
    const Cfg *cfg = evidence->cfg;
    uint32_t hub = cfg->blocks.items[step->block].next;
    uint32_t to = cfg_block_at(cfg, record->to);
    if (hub != NONE && to != NONE) {
        add_count(cfg_flow_edge(&evidence->graph, step->block, hub), record->count);
        add_count(cfg_flow_edge(&evidence->graph, hub, to), record->count);
    } else if (to == NONE) {
        add_target(evidence, &step->insn, record);
    }
    return to != NONE || !cfg_owns(cfg, record->to);
}

// Returns whether the record fits the code.
static bool add_branch(Evidence *evidence, const Step *step, const Observation *record)
{
    if (insn_is_call(&step->insn))
        return add_call(evidence, &step->insn, record);
    if (insn_is_direct_jump(&step->insn))
        return add_jump(evidence, step, record);
    if (step->insn.form.flow == FLOW_JUMP_INDIRECT)
        return add_indirect_jump(evidence, step, record);
    return step->insn.form.flow == FLOW_RETURN || cfg_step_at(evidence->cfg, record->to) != NONE;
}

// Whether control can get from one step to the other without taking a branch.
static bool is_straight(const Cfg *cfg, uint32_t first, uint32_t last)
{
    if (first > last || last == NONE)
        return false;
    for (const Step *step = &cfg->steps.items[first]; step < &cfg->steps.items[last]; step++)
        if (step->insn.form.flow >= FLOW_JUMP || insn_is_call(&step->insn) ||
            insn_end(&step->insn) != step[1].insn.address)
            return false;
    return true;
}

static void add_stretch(Evidence *evidence, const Observation *stretch)
{
    const Cfg *cfg = evidence->cfg;
    uint32_t first = cfg_step_at(cfg, stretch->from);
    uint32_t last = cfg_step_at(cfg, stretch->to);
    if (!is_straight(cfg, first, last))
        return;
    for (uint32_t block = cfg->steps.items[first].block; block < cfg->steps.items[last].block;
         block++)
        add_count(cfg_flow_edge(&evidence->graph, block, block + 1), stretch->count);
}

// Every taken branch would have been seen, but not every tool records falling through.
static void expect_records(Evidence *evidence)
{
    const Cfg *cfg = evidence->cfg;
    VEC_EACH (edge, &evidence->graph.edges) {
        if (edge->from == NONE || edge->to == NONE)
            continue;
        const Block *from = &cfg->blocks.items[edge->from];
        bool stays = cfg->blocks.items[edge->to].kind == BLOCK_CODE;
        edge->flow.is_known = stays && edge->to == from->taken;
    }
}

static FunctionCounts count_function(const Cfg *cfg, const Observations *observed,
                                     Activity activity, double *misfit)
{
    Evidence evidence = {cfg, .graph = cfg_flow_graph(cfg)};
    // Only a guess, since calls from other files may not have been seen.
    evidence.graph.edges.items[0].flow.count = activity.calls;
    // BOLT counts the calls of a function that it cannot instrument. Its blocks are then unknown.
    if (activity.has_records)
        expect_records(&evidence);
    EACH_PART (part, cfg->program, cfg->function) {
        for (size_t i = VEC_LOWER_BOUND(&observed->records, part->start);
             i < observed->records.count && observed->records.items[i].from < part->end; i++) {
            const Observation *record = &observed->records.items[i];
            uint32_t at = cfg_step_at(cfg, record->from);
            const Step *step = at == NONE ? NULL : &cfg->steps.items[at];
            if (!step || !add_branch(&evidence, step, record))
                *misfit += (double)record->count;
        }
        for (size_t i = VEC_LOWER_BOUND(&observed->stretches, part->start);
             i < observed->stretches.count && observed->stretches.items[i].from < part->end; i++)
            add_stretch(&evidence, &observed->stretches.items[i]);
    }
    FunctionCounts counts = cfg_flow_finish(cfg, &evidence.graph);
    VEC_APPEND(&counts.targets, evidence.targets.items, evidence.targets.count);
    function_counts_normalize(&counts);
    VEC_FREE(&evidence.targets);
    return counts;
}

static void find_activity(const Observations *observed, const Program *program, Activity *activity,
                          double *misfit)
{
    VEC_EACH (record, &observed->records) {
        const Function *from = program_function_at(program, record->from);
        const Function *to = program_function_starting(program, record->to);
        if (from)
            activity[from - program->functions.items].has_records = true;
        else if (record->from)
            *misfit += (double)record->count;
        if (to && to != from) {
            Activity *callee = &activity[to - program->functions.items];
            callee->calls = count_add(callee->calls, record->count);
        }
    }
}

static double profile_from_branches(const Observations *observed, const Program *program,
                                    Profile *profile, ProfileMatch *report)
{
    Activity *activity = xcalloc(program->functions.count + 1, sizeof *activity);
    double misfit = 0;
    find_activity(observed, program, activity, &misfit);
    Cfg cfg;
    cfg_init(&cfg, program);
    for (size_t i = 0; i < program->functions.count; i++) {
        bool ran = activity[i].has_records || activity[i].calls;
        if (!ran || cfg_build(&cfg, &program->functions.items[i]))
            continue;
        FunctionCounts counts = count_function(&cfg, observed, activity[i], &misfit);
        report->functions++;
        if (function_counts_work(&counts) > 0) {
            report->by_name++;
            VEC_PUSH(&profile->functions, counts);
        } else {
            function_counts_deinit(&counts);
        }
    }
    cfg_deinit(&cfg);
    free(activity);
    return misfit;
}

static ORDER(compare_observations, Observation, RISING(from), RISING(to));

void observation_list_sum(ObservationList *list)
{
    VEC_SORT(list, compare_observations);
    size_t kept = 0;
    VEC_EACH (record, list) {
        Observation *last = kept ? &list->items[kept - 1] : NULL;
        if (last && compare_observations(last, record) == 0)
            last->count = count_add(last->count, record->count);
        else
            list->items[kept++] = *record;
    }
    list->count = kept;
}

void observations_deinit(Observations *observed)
{
    VEC_FREE(&observed->records);
    VEC_FREE(&observed->stretches);
    VEC_FREE(&observed->calls);
}

void profile_from_observations(Observations *observed, const Program *program, unsigned threads,
                               Profile *profile, ProfileMatch *report)
{
    observation_list_sum(&observed->records);
    observation_list_sum(&observed->stretches);
    observation_list_sum(&observed->calls);
    profile->sampled = true;
    double misfit = observed->are_samples
                        ? profile_from_samples(observed, program, threads, profile, report)
                        : profile_from_branches(observed, program, profile, report);
    double total = 0;
    VEC_EACH (record, &observed->records)
        total += record->from ? (double)record->count : 0;
    report->weight += total + observed->lost;
    report->matched_weight += total - misfit;
}
