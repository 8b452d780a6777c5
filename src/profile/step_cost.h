// How a sampler sees an instruction: how much time it takes, and where its samples appear.
#pragma once

#include "program/cfg.h"

// In the time of one simple instruction. It includes fetching it, if control may come from afar.
double step_cost(const Cfg *cfg, uint32_t step);
// The step whose time a sample at this one stands for.
uint32_t step_to_blame(const Cfg *cfg, uint32_t step);
