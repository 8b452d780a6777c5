// What the verifier's files share.
#pragma once

#include "rewrite/emit/output.h"

// One function's unwind rows and call sites, read afresh from one of the two files.
typedef struct {
    const ElfFile *elf;
    const EhFrame *frames;
    CfiTable cfi;
    struct UnwindPart *parts;
    size_t part_count, last_part;
    Range found;  // where the row that was last found holds
} Unwinding;

typedef struct {
    bool is_covered;  // if not, an exception there ends the program
    uint64_t pad;
    uint32_t action;
    const Lsda *lsda;
    uint64_t personality;
} Handler;

// These load FDEs as they are needed. NONE if no FDE covers the address.
uint32_t unwinding_row(Unwinding *unwinding, uint64_t address);
Handler unwinding_handler(Unwinding *unwinding, uint64_t address);
void unwinding_clear(Unwinding *unwinding);
void unwinding_deinit(Unwinding *unwinding);

typedef struct {
    const Output *output;
    ElfFile elf;  // the output
    EhFrame frames;
    Map old_entries;      // by the address of a copy's entry
    Bitmap overwritten;   // old code that is gone; the first byte of an entry jump does not count
    Range span;           // of the addresses that the output has
    Map runtime_entries;  // by address
    uint64_t runtime_start;  // the one that starts counting
    uint64_t site_count;     // that the runtime knows
    bool allows_shadow_stack;
} Verifier;

// Reads the output, and checks all but the copies. Release `verifier` even after an error.
Error *verifier_open(Verifier *verifier, const Output *output);
void verifier_close(Verifier *verifier);

typedef struct CopyChecker CopyChecker;
CopyChecker *copy_checker_create(const Verifier *verifier);
void copy_checker_destroy(CopyChecker *checker);
// NULL, or what is wrong and where in the output.
const char *check_copy(CopyChecker *checker, const Image *image, uint64_t *where);
