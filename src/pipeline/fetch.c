// The front end delivers a group of operations in each cycle. A group comes from one aligned
// stretch of code, and ends at a taken branch.
#include "pipeline/body.h"

// Skylake's fix for its jump erratum keeps such code out of the cache of decoded operations.
static bool straddles(const Body *body, const Step *step)
{
    unsigned boundary = body->core->branch_boundary;
    if (!boundary || (step->insn.form.flow < FLOW_CALL))
        return false;
    const Step *first = step > body->steps.items && step[-1].demand.fused ? step - 1 : step;
    return first->insn.address / boundary != insn_end(&step->insn) / boundary;
}

static bool needs_decoding(const Body *body, uint32_t operations)
{
    VEC_EACH (step, &body->steps)
        if (straddles(body, step))
            return true;
    return operations > body->core->decoded_capacity;
}

void plan_fetching(Body *body)
{
    const Core *core = body->core;
    uint32_t operations = 0;
    uint32_t jumps = 0;
    VEC_EACH (step, &body->steps) {
        operations += step->demand.fetch_slots;
        jumps += step->taken;
    }
    if (operations <= core->loop_buffer) {
        body->fetch_cycles = MAX(jumps, (double)operations / core->fetch_width);
        return;
    }
    bool decoded = needs_decoding(body, operations);
    unsigned width = decoded ? core->decode_width : core->fetch_width;
    unsigned line_size = decoded ? core->decode_bytes : core->fetch_line;
    uint32_t cycle = 0;
    unsigned used = 0;
    uint64_t line = 0;
    VEC_EACH (step, &body->steps) {
        unsigned slots = MIN(step->demand.fetch_slots, width);
        uint64_t own_line = (insn_end(&step->insn) - 1) / line_size;
        if (used && (used + slots > width || own_line != line)) {
            cycle++;
            used = 0;
        }
        line = own_line;
        used += MAX(slots, !used);
        step->fetch_cycle = cycle;
        if (step->taken) {
            cycle++;
            used = 0;
        }
    }
    body->fetch_cycles = cycle + (used > 0);
}
