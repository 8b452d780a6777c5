// Writes a trace for Perfetto, a piece at a time, since its JSON can come to gigabytes.
#pragma once

#include "export/export.h"

Error *export_trace(const ExportOptions *options, const Progress *progress, const Outlet *outlet);
