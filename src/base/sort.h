// A stable sort by a leading uint64_t, for the long tables of addresses that qsort is slow on.
#pragma once

#include "base/vec.h"

void sort_by_key(void *items, size_t count, size_t item_size);

#define VEC_SORT_BY_KEY(vec) sort_by_key((vec)->items, (vec)->count, VEC_ITEM_SIZE(vec))
