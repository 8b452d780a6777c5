// Follows a value through the code, from the instruction that names or loads it, to see what it is
// used for. The walk is short and needs no graph, so it finds uses and never proves their absence.
#pragma once

#include "arch/uses.h"
#include "program/program.h"

typedef struct {
    uint32_t uses;
    uint64_t compared_at;  // the first instruction that orders it, or else any that compares it
    uint64_t stored_at;    // the first variable at a fixed address that it is put in, or 0
} Fate;

// The value is one that the instruction holds as an immediate, or computes as an address.
Fate follow_named_value(const Program *program, Decoder *decoder, const Insn *insn, uint64_t value);
// The value is the word that the instruction reads from memory.
Fate follow_loaded_value(const Program *program, Decoder *decoder, const Insn *insn);
// Whether that word, a pc, is compared with anything by an instruction within `tests`.
bool loaded_pc_is_compared(const Program *program, Decoder *decoder, const Insn *insn, Range tests);
