// Choosing among the routines of a recording. Each call gives a flag for each routine, which the
// caller frees.
#pragma once

#include "report/places/places.h"

// NULL if the pattern chooses none.
bool *routines_named(const Places *places, const char *pattern);

// Those in one language, unless that is NULL, whose source is in one of the folders, if there are
// any. NULL if neither is asked for.
bool *routines_within(const Places *places, const SourceLanguage *language,
                      const StringVec *folders);
