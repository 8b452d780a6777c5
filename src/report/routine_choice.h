// Choosing among the routines of a recording. Each call gives a flag for each routine, which the
// caller frees.
#pragma once

#include "report/places/places.h"

// By name or symbol; failing that, without parameters or namespace, or in Fortran's other case;
// failing that, as a glob. 0x... is an address in the function. NULL if nothing matches.
bool *routines_named(const Places *places, const char *pattern);

// Those in one language, unless that is NULL, whose source is in one of the folders, if there are
// any. NULL if neither is asked for.
bool *routines_within(const Places *places, const SourceLanguage *language,
                      const StringVec *folders);
