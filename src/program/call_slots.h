// Finds the functions whose address the program cannot get at, though it calls them through it.
//
// No C++ expression gives the value in a slot of a vtable, and only the loader reads the lists of
// constructors and destructors. A compiler may compare a slot with the function that it expects.
#pragma once

#include "program/program.h"

// By function: whether such slots are all that hold its address. The caller frees it.
bool *find_only_called(const Program *program);
