// C++ names, short enough to read in a table.
#pragma once

// A long name loses its template arguments and return type, then if need be its parameters; others
// stay as they are. The caller frees it.
char *short_name(const char *name);
