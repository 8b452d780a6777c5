#include "cli/options/tune.h"

const Option option_folder = {
    .name = "output",
    .letter = 'o',
    .kind = VALUE_FOLDER,
    .value = "DIR",
    .help = "keep the result here (default: hone.out)",
};
const Option option_binary = {
    .name = "binary",
    .kind = VALUE_FILE,
    .value = "FILE",
    .help = "tune this executable or library too",
    .repeats = true,
};
const Option option_named_only = {
    .name = "named-only",
    .help = "tune only the files named by --binary",
};
const Option option_no_measure = {
    .name = "no-measure",
    .help = "keep the copies without timing them",
};
const Option option_search = {
    .name = "search",
    .help =
        "also try lower levels and fewer passes, and keep the fastest; takes several times as long",
};
const Option option_no_heap = {
    .name = "no-heap",
    .help = "change only code, and try no settings of the allocator",
};
const Option option_allocator = {
    .name = "allocator",
    .kind = VALUE_TEXT,
    .value = "auto|NAME|PATH",
    .help = "also try the installed allocators, or mimalloc, jemalloc, tcmalloc or this library",
};
const Option option_max_memory = {
    .name = "max-memory",
    .kind = VALUE_TEXT,
    .value = "RATIO",
    .help = "the most peak memory, over the original's (default: 1.05, or 2 MB more)",
};
const Option option_load = {
    .name = "load",
    .kind = VALUE_TEXT,
    .value = "'CMD'",
    .help = "COMMAND is a server: start it, run this against it, and stop it",
};
const Option option_ready = {
    .name = "ready",
    .kind = VALUE_TEXT,
    .value = "'CMD'",
    .help = "the server is ready once this succeeds (default: once it is idle)",
};
const Option option_metric = {
    .name = "metric",
    .kind = VALUE_TEXT,
    .value = "REGEX",
    .help = "judge by this number in the load's output, where more is better (default: by the "
            "server's CPU time)",
};
const Option option_lower = {
    .name = "lower-is-better",
    .help = "the metric is a time or a cost",
};
const Option option_rounds =
    ROUNDS_OPTION("measure N rounds (default: 6 to 30, until it is clear)");
const Option option_env = {
    .name = "env",
    .kind = VALUE_TEXT,
    .value = "NAME=VALUE",
    .help = "inside the root, have this variable, and none of the caller's",
    .repeats = true,
};
const Option option_user = {
    .name = "user",
    .kind = VALUE_TEXT,
    .value = "UID:GID",
    .help = "inside the root, run COMMAND and its load with these numbers",
};
const Option option_workdir = {
    .name = "workdir",
    .kind = VALUE_TEXT,
    .value = "DIR",
    .help = "inside the root, start in this folder",
};
