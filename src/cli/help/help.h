// The text of --help, made from the tables.
#pragma once

#include "cli/command.h"

// Lists the commands of a group such as "profile", or all if that is NULL.
void write_overview(Buffer *out, const Call *call, const char *group);
void write_help(Buffer *out, const CommandSpec *spec);

// These serve the man pages too. The caller frees the texts.
#define HONE_USAGE "hone COMMAND [OPTION]... [ARGUMENT]..."
char *command_usage(const CommandSpec *spec);
char *option_term(const Option *option);
char *option_text(const Option *option);
bool takes_passes(const CommandSpec *spec);
// The keys of all passes, with spaces between.
void write_pass_keys(Buffer *out);
