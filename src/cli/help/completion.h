// Completion scripts, made from the tables. Each serves hone and the front ends.
#pragma once

#include "cli/command.h"

void write_bash_completion(Buffer *out, const Call *call);
void write_zsh_completion(Buffer *out, const Call *call);
