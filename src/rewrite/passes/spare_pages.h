// Chooses what to copy so that the least code is in memory.
//
// A fault in a file's code has the kernel map 64 KB around it. If calls through pointers come to
// old entries all over the old text, or that is small, it stays in memory whatever else happens.
// Each copy is then an addition, and code that seldom runs is better left where it is.
//
// If they do not, the old text is needed only for what training missed. Another input soon calls
// more functions, each with its 64 KB, so the likeliest are copied too, and lie together.
#pragma once

#include "rewrite/passes/passes.h"

typedef struct {
    bool keeps_old_text;
    // Numbers of functions. At most one of these has any.
    U32Vec seldom_run, missed;
} PagePlan;

// `moves` says for each function whether pointers to it will lead to its copy.
PagePlan plan_pages(const Program *program, const Heat *heat, const bool *moves);
// The plan for a file that takes too much memory: that share of the code that ran is left alone.
PagePlan plan_cut(const Program *program, const Profile *profile, uint64_t percent);
void page_plan_deinit(PagePlan *plan);
