// A mount covers one name, and a file may have several (/usr/bin/perl and perl5.36.0).
#pragma once

#include "base/vec.h"

// Adds the other hard links of `path`, which is a real path, looking in its folder, along PATH and
// then in ever wider trees around it. False if some were not found within a bounded search.
bool find_hard_links(const char *path, StringVec *links);
