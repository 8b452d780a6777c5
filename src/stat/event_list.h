// The events that can be named on this machine, and which of them it can count.
#pragma once

#include "text/table.h"

// `pattern` is a glob for part of a name, or a kind; NULL for all.
Table event_table(const char *pattern);
