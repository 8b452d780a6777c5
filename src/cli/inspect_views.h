// The parts of `hone inspect` that list a whole file, or read questions.
#pragma once

#include "cli/command.h"
#include "hone/hone.h"
#include "profile/profile.h"

// `profile` and `only` may be NULL.
Error *print_functions(Call *call, const HoneModule *module, const Profile *profile,
                       bool only_skipped);
void print_loops(Call *call, const HoneModule *module, const Profile *profile,
                 const HoneFunction *only);
// Each is answered as soon as it is read, so that another program can converse with this one.
Error *answer_line_questions(Call *call, const HoneModule *module);
