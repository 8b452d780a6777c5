#include "profile/plan.h"

void function_plan_deinit(FunctionPlan *plan)
{
    VEC_FREE(&plan->nodes);
    VEC_FREE(&plan->edges);
    VEC_FREE(&plan->sites);
}

void plan_encode_start(Buffer *out, const char *binary_path, uint64_t lowest_address)
{
    buffer_string(out, binary_path);
    buffer_uleb(out, lowest_address);
}

static void encode_graph(Buffer *out, const FunctionPlan *plan)
{
    buffer_uleb(out, plan->address);
    buffer_string(out, plan->symbol ? plan->symbol : "");
    buffer_uleb(out, plan->nodes.count);
    uint64_t end = plan->address;
    VEC_EACH (node, &plan->nodes) {
        buffer_sleb(out, (int64_t)(node->address - end));
        buffer_uleb(out, node->size);
        if (node->size)
            buffer_uint(out, node->hash, sizeof node->hash);
        end = node->address + node->size;
    }
    buffer_uleb(out, plan->edges.count);
    VEC_EACH (edge, &plan->edges) {
        buffer_uleb(out, edge->from == NONE ? 0 : edge->from + 1);
        buffer_uleb(out, (uint64_t)edge->to << 1 | edge->is_counted);
    }
    VEC_EACH (site, &plan->sites) {
        buffer_uleb(out, site->node);
        buffer_uleb(out, site->address - plan->nodes.items[site->node].address);
    }
}

void plan_encode_function(Buffer *out, const FunctionPlan *plan)
{
    Buffer graph = {0};
    encode_graph(&graph, plan);
    buffer_uleb(out, plan->counter_count);
    buffer_uleb(out, plan->sites.count);
    buffer_uleb(out, graph.count);
    buffer_bytes(out, graph.items, graph.count);
    VEC_FREE(&graph);
}

void profile_header_seal(ProfileHeader *header, const Buffer *plan)
{
    memcpy(header->magic, PROFILE_MAGIC, sizeof header->magic);
    header->version = header->flags & PROFILE_MERGED ? 1 : PROFILE_VERSION;
    header->plan_size = plan->count;
    Hash hash = hash_bytes(plan->items, plan->count);
    memcpy(header->plan_hash, hash.bytes, sizeof hash.bytes);
}
