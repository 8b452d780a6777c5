// Finds the module of a recording that each profile is of, and takes its call counts.
#pragma once

#include "report/call_counts.h"
#include "report/input.h"

// `with_calls` also finds who called whom, which takes an analysis of each profiled file.
Error *load_call_counts(const StringVec *profiles, SampleInput *input, bool with_calls,
                        RoutineCounts *counts);
