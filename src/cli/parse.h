// From the words of a command line to a Call. Both lists of words end with NULL.
#pragma once

#include "cli/command.h"

// Sets `call->spec`, and moves `words` past the command's name.
Error *parse_command_name(Call *call, char *const **words);
// Stops at --help without complaint.
Error *parse_arguments(Call *call, char *const *words);

// Whether `word` is the first of a two-word name.
bool is_command_group(const Call *call, const char *word);
bool is_in_group(const CommandSpec *spec, const char *group);
