// What is known of allocators from their files.
#pragma once

#include "base/error.h"
#include "base/vec.h"

// Appends the libraries that `--allocator` asks for.
Error *find_allocators(const char *wanted, StringVec *paths);
// Whether the file is, or has in it, another allocator than glibc's.
bool brings_allocator(const char *path);
// The share of glibc's executed code that is its allocator's; 0 for any other file.
double allocator_share(const char *path, const char *profile_path);
