// --view, for the commands that write something that `hone view` shows.
#pragma once

#include "cli/command.h"

extern const Option option_view;

// Under --view, does as `hone view PATH` would.
Error *view_if_asked(Call *call, const char *path);
