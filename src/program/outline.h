// A Program for those who only look at code. The scan that makes rewriting safe decodes the whole
// file; an outline takes its functions from unwind entries and symbols, and decodes next to nothing
// until a function is asked about. So it has no references, and its parts have no marks but
// PART_STUBS, PART_OLD_BODY and, on all of them, PART_RETURNS. Each linker stub is a function of
// its own.
#pragma once

#include "base/once.h"
#include "program/program.h"

// Once it is built, any number of threads may use it.
typedef struct {
    Program program;
    uint8_t *returns;  // for each function: 0 until it is known whether it may return
    Once relocations_once;
    Relocations relocations;  // all of them; the program has only the bindings
} Outline;

// `program.elf` has been parsed, and its code found. What is damaged is done without.
void outline_build(Outline *outline, const DebugFile *debug);
void outline_deinit(Outline *outline);

const Relocations *outline_relocations(Outline *outline);
// The function that a call or a jump enters, looking through stubs and constant pointers where they
// lead into this file; or NULL.
const Function *outline_callee(Outline *outline, const Insn *insn);
bool outline_never_returns(Outline *outline, Decoder *decoder, const Insn *call);

static inline bool function_is_stub(const Program *program, const Function *function)
{
    return program->parts.items[function->part].marks & PART_STUBS;
}

// Runs through a part's instructions, passing over bytes that are none.
static inline bool next_instruction(Decoder *decoder, Cursor *code, Insn *insn)
{
    for (; cursor_left(code); code->at++) {
        if (decode(decoder, code->data + code->at, cursor_left(code), cursor_address(code), insn)) {
            code->at += insn->form.size;
            return true;
        }
    }
    return false;
}

static inline Cursor part_bytes(const Program *program, const Part *part)
{
    Cursor rest = elf_bytes_at(&program->elf, part->start);
    return cursor_slice(&rest, part->end - part->start);
}
