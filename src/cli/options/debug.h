// Where to look for debug information.
#pragma once

#include "cli/command.h"
#include "hone/hone.h"

extern const Option option_debug_file, option_debug_folder, option_debuginfod, option_intel;

// From whichever of them the command has.
HoneOptions read_debug_options(const Call *call);
