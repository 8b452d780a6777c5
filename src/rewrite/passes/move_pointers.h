// Decides which functions' addresses may change. A pointer must change everywhere or nowhere, or
// two that were equal no longer are. Only a position-independent file lists its pointers, as
// relocations, dynamic symbols and pc-relative instructions; one other thing that might be a
// reference pins the function, and so does arithmetic on its address. Arithmetic on pointers that
// come from memory escapes the search. So by default only those move that the program cannot
// get at: see program/call_slots.h.
#pragma once

#include "program/program.h"
#include "rewrite/passes/switches.h"

// By function. The caller frees it.
bool *choose_moved_pointers(const Program *program, const PassSwitches *passes);
// What the copy needs, since programs keep tags in the low bits of pointers.
uint32_t pointer_alignment(const Function *function);
