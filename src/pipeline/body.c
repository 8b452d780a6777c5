#include "pipeline/body.h"

// The branch's port does the work of both.
static void fuse(Demand *first, Demand *branch)
{
    memcpy(first->compute.uses, branch->compute.uses, sizeof first->compute.uses);
    branch->compute = (Stage){.exists = true};
    branch->slots = branch->fetch_slots = 0;
}

bool body_build(const Core *core, const InsnList *lead_in, const InsnList *path, Body *body)
{
    *body = (Body){.core = core};
    VEC_ZEROED(&body->steps, path->count);
    bool known = true;
    for (size_t i = 0; i < path->count; i++) {
        BodyStep *step = &body->steps.items[i];
        const Insn *next = &path->items[(i + 1) % path->count];
        step->insn = path->items[i];
        bool adjacent = next->address == insn_end(&step->insn);
        step->taken = insn_is_call(&step->insn) || !insn_continues(&step->insn) ||
                      (step->insn.form.flow == FLOW_BRANCH && !adjacent);
        step->store = NONE;
        describe_demand(core, &step->insn, adjacent && i + 1 < path->count ? next : NULL,
                        step->taken, &step->demand);
        known &= !step->demand.unknown;
        if (i && step[-1].demand.fused)
            fuse(&step[-1].demand, &step->demand);
        body->slots += step->demand.slots;
    }
    if (!known)
        return false;
    follow_memory(body, lead_in);
    connect_stages(body);
    plan_fetching(body);
    return true;
}

void body_deinit(Body *body)
{
    VEC_FREE(&body->steps);
    VEC_FREE(&body->nodes);
    VEC_FREE(&body->inputs);
}
