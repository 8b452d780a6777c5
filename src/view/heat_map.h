// Where the code that ran lies in a file, and in its optimized copy.
#pragma once

#include "base/buffer.h"
#include "elf/elf.h"
#include "profile/profile.h"

// `copy` may be NULL.
void write_heat_map(Buffer *out, const Profile *profile, const ElfFile *copy);
