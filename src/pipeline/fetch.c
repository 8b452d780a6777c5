// In one fetch the front end delivers so many operations, reads one aligned line of code, and
// follows one taken branch.
#include "pipeline/body.h"

// Skylake's fix for its jump erratum keeps such code out of the cache of decoded operations.
static bool straddles(const Body *body, const BodyStep *step)
{
    unsigned boundary = body->core->branch_boundary;
    if (!boundary || step->insn.form.flow < FLOW_CALL)
        return false;
    const BodyStep *first = step > body->steps.items && step[-1].demand.fused ? step - 1 : step;
    return first->insn.address / boundary != insn_end(&step->insn) / boundary;
}

void plan_fetching(Body *body)
{
    const Core *core = body->core;
    uint32_t operations = 0;
    uint32_t jumps = 0;
    bool decoded = false;
    VEC_EACH (step, &body->steps) {
        operations += step->demand.fetch_slots;
        jumps += step->taken;
        step->straddles = straddles(body, step);
        decoded |= step->straddles;
    }
    if (operations <= core->loop_buffer) {
        body->fetch_cycles = MAX(jumps, (double)operations / core->fetch_width);
        return;
    }
    decoded |= operations > core->decoded_capacity;
    unsigned fetches = 1 + core->fetches_twice;
    unsigned width = decoded ? core->decode_width : core->fetch_width / fetches;
    unsigned line_size = decoded ? core->decode_bytes : core->fetch_line;
    uint32_t fetch = 0;  // with which this run of adjacent instructions began
    uint32_t fetched = 0;
    const BodyStep *first = body->steps.items;
    VEC_EACH (step, &body->steps) {
        fetched += step->demand.fetch_slots;
        uint64_t lines = (insn_end(&step->insn) - 1) / line_size - first->insn.address / line_size;
        uint32_t own = fetch + MAX((uint32_t)lines, (fetched - 1) / width);
        step->fetch_cycle = own / fetches;
        if (step == &VEC_LAST(&body->steps) || step[1].insn.address != insn_end(&step->insn) ||
            step->taken) {
            fetch = own + 1;
            fetched = 0;
            first = step + 1;
        }
    }
    body->fetch_cycles = (double)fetch / fetches;
}
