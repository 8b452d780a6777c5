// Completion scripts, made from the tables. Each serves hone and the front ends.
#pragma once

#include "cli/command.h"

void write_bash_completion(Buffer *out);
void write_zsh_completion(Buffer *out);

// The keys of all passes, with spaces between.
void write_pass_keys(Buffer *out);
