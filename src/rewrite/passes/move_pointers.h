// Decides which functions' addresses may change. A pointer must change everywhere or nowhere, or
// two that were equal no longer are. Only a position-independent file lists its pointers, as
// relocations, dynamic symbols and pc-relative instructions; one other thing that might be a
// reference pins the function, and so does arithmetic on its address. Arithmetic on pointers that
// come from memory escapes the search, which is why this is not done by default.
#pragma once

#include "program/program.h"

bool pointers_can_move(const Program *program, const Function *function);
// What the copy needs, since programs keep tags in the low bits of pointers.
uint32_t pointer_alignment(const Function *function);
