// The names that BOLT gives to places in a file. A global symbol keeps its own. A local one is
// NAME/N or NAME/FILE/N, where N counts from 1 among those of that name, by address. Code with an
// unwind entry and no symbol is named by its address.
#pragma once

#include "program/program.h"

typedef struct {
    uint64_t address;
    size_t order;  // in the symbol table
    const char *name;
    const char *file;  // of a local symbol, if it is known
    uint32_t number;   // 0 for a global symbol
    bool is_function;
} FdataSymbol;

typedef struct {
    const Program *program;
    VEC(FdataSymbol) symbols;  // by address
    Map addresses;             // by the hash of each name
} FdataNames;

FdataNames fdata_names_of(const Program *program);
void fdata_names_deinit(FdataNames *names);

// 0 if the file has no such name. `name` has no escapes.
uint64_t fdata_address_of(const FdataNames *names, const char *name);
// Writes the three fields that stand for an address. 0 is somewhere outside the file.
void fdata_write_place(const FdataNames *names, uint64_t address, Buffer *out);
