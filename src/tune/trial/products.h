// What a run of a command produced: its two output streams, and the files that it wrote.
//
// Tracing the command would slow it and often be forbidden, so written files are told by their
// change time. They are sought under the current folder and among the command's own words.
#pragma once

#include "base/hash.h"
#include "base/vec.h"

#include <time.h>

typedef struct {
    char *name;  // a path, or "standard output" or "standard error"
    Hash hash;
} Product;

typedef VEC(Product) Products;

// Returns once every earlier write has an earlier change time than any later one.
struct timespec products_start_time(void);

void products_add_stream(Products *products, const char *name, int fd);
// Searches for the files written since `start`.
void products_add_written(Products *products, char *const *argv, struct timespec start);
// Only those files of `known` that were written again.
void products_add_rewritten(Products *products, const Products *known, struct timespec start);

// NULL if there is none of that name.
const Product *products_find(const Products *products, const char *name);
void products_deinit(Products *products);
