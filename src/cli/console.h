// Everything that the program prints. Results go to standard output, the rest to standard error.
#pragma once

#include "base/progress.h"
#include "os/new_file.h"
#include "text/outlet.h"

typedef struct {
    const char *name;  // of the program
    bool quiet, no_notes;
    bool terminal, colour;  // of standard error
    bool step_shown;
    Progress progress;  // steps appear only on a terminal; neither they nor notes appear when quiet
    Buffer out;         // results, until they are flushed
    Outlet outlet;      // to those, for long ones
    NewFile log;        // it has no path if there is none
    Buffer logged;
    bool log_only;  // of all but errors
} Console;

void console_init(Console *console);
// From now on everything is written to this file too, even if the console was quiet.
Error *console_start_log(Console *console, const char *path);
// Writes the results. A full disk or a closed descriptor is an error.
Error *console_flush(Console *console);
void console_error(Console *console, const Error *error);
// Gives the log its name.
Error *console_end_log(Console *console);
void console_deinit(Console *console);
