#include "export/formats.h"

const ExportFormat export_formats[] = {
    {"callgrind", .write_profile = export_callgrind, .write_samples = export_callgrind_samples},
    {"chrome", .write_samples = export_chrome_samples, .takes_traces = true},
    {"fdata", .write_profile = export_fdata},
    {"folded", .write_samples = export_folded},
    {"lcov", .write_profile = export_lcov},
    {"pprof", .write_samples = export_pprof, .is_binary = true},
    {0},
};
