// The closest match wins across files too: where a library has `read`, that pattern does not also
// choose the program's `Parser::read`.
#pragma once

#include "rewrite/rewrite.h"

// Notes in `filter->full_names` the patterns that name a function of one of the files in full, with
// or without its parameters. They then match nothing more loosely in any. The caller frees the map.
void note_full_names(FunctionFilter *filter, const StringVec *paths);
