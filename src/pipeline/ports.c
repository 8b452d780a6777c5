// The work that may go to one set of ports is poured over them like water, on top of what the other
// sets have put there. Doing so for each set in turn minimizes the sum of the squares of the loads,
// and with it the highest load.
#include "pipeline/bounds.h"

enum {
    ROUNDS = 200,
};

typedef struct {
    PortSet ports;
    double cycles;
    PortLoad placed;
} Pool;

typedef VEC(Pool) Pools;

static Pool *pool_of(Pools *pools, PortSet ports)
{
    VEC_EACH (pool, pools)
        if (pool->ports == ports)
            return pool;
    VEC_PUSH(pools, (Pool){.ports = ports});
    return &VEC_LAST(pools);
}

// Ports that already stand above the level get nothing, which lowers the level for the rest.
static double water_level(const Pool *pool, const PortLoad *total)
{
    PortSet wet = pool->ports;
    for (;;) {
        double sum = pool->cycles;
        for (PortSet left = wet; left; left &= left - 1)
            sum += total->cycles[__builtin_ctz(left)];
        double level = sum / __builtin_popcount(wet);
        PortSet below = 0;
        for (PortSet left = wet; left; left &= left - 1)
            below |= total->cycles[__builtin_ctz(left)] <= level ? left & -left : 0;
        if (below == wet || !below)
            return level;
        wet = below;
    }
}

static void pour(Pool *pool, PortLoad *total)
{
    for (unsigned port = 0; port < MAX_PORTS; port++)
        total->cycles[port] -= pool->placed.cycles[port];
    double level = water_level(pool, total);
    for (PortSet left = pool->ports; left; left &= left - 1) {
        int port = __builtin_ctz(left);
        pool->placed.cycles[port] = MAX(0, level - total->cycles[port]);
        total->cycles[port] += pool->placed.cycles[port];
    }
}

void balance_ports(const Body *body, PortLoad *total, PortLoad *by_step)
{
    Pools pools = {0};
    *total = (PortLoad){{0}};
    VEC_EACH (node, &body->nodes)
        EACH_USE (use, &node->stage)
            pool_of(&pools, use->ports)->cycles += use->cycles;
    for (unsigned round = 0; round < ROUNDS; round++)
        VEC_EACH (pool, &pools)
            pour(pool, total);
    VEC_EACH (node, &body->nodes) {
        EACH_USE (use, &node->stage) {
            const Pool *pool = pool_of(&pools, use->ports);
            for (unsigned port = 0; port < MAX_PORTS; port++)
                by_step[node->step].cycles[port] +=
                    pool->placed.cycles[port] * use->cycles / pool->cycles;
        }
    }
    VEC_FREE(&pools);
}
