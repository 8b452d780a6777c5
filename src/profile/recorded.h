// What a recording or a perf.data says about one program.
#pragma once

#include "profile/observed.h"

// Samples of an optimized copy count too, if that is at its recorded path or among `copies`, which
// may be NULL.
//
// `weight` becomes the factor that turns the resulting profile's counts into rough numbers of
// executions, so that recordings at different rates add up fairly. Adds to the samples and the
// warning of `match`. Release `observed` even after an error.
Error *observe_recording(const char *path, const Program *program, const StringVec *copies,
                         Observations *observed, double *weight, ProfileMatch *match);
