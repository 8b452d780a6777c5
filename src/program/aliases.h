// The ways to ask for a function other than by its own name.
#pragma once

#include "program/program.h"
#include "text/matcher.h"

// Offers each function, under its index, for its other symbols and for the addresses that it holds.
void offer_aliases(Matcher *matcher, const Program *program);
