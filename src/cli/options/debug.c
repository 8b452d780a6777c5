#include "cli/options/debug.h"

const Option option_intel = {
    .name = "intel",
    .help = "write instructions in Intel's syntax",
};
const Option option_debug_file = {
    .name = "debug-file",
    .kind = VALUE_FILE,
    .value = "FILE",
    .help = "take symbols and lines from FILE",
};
const Option option_debug_folder = {
    .name = "debug-dir",
    .kind = VALUE_FOLDER,
    .value = "DIR",
    .help = "look for debug files in DIR, before /usr/lib/debug",
};
const Option option_debuginfod = {
    .name = "debuginfod",
    .help = "download missing debug files from the servers in $DEBUGINFOD_URLS",
};

HoneOptions read_debug_options(const Call *call)
{
    return (HoneOptions){sizeof(HoneOptions), call_text(call, &option_debug_file, NULL),
                         call_text(call, &option_debug_folder, NULL),
                         call_has(call, &option_debuginfod)};
}
