// Finds the files that hold what was stripped from a program.
#pragma once

#include "elf/symbols.h"

typedef struct {
    char *path;  // NULL if there is none
    MappedFile file;
    uint8_t *unpacked;  // in place of `file`
    ElfFile elf;        // its sections only
    char *mismatch;     // the first file that was passed over as another build's, or NULL
    Error *problem;     // with the first that could not be read, or NULL
} DebugFile;

// A zeroed one searches the usual places.
typedef struct {
    const char *file;    // and no other
    const char *folder;  // before the system's
    bool use_debuginfod;
    const char *root;  // of the container whose paths are meant, or NULL
} DebugSearch;

#define SYSTEM_DEBUG_FOLDER "/usr/lib/debug"

// Close `debug` after each of these, whether or not it has a path.

// By build ID or by debuglink. A file that is damaged or belongs to another build counts as absent.
void debug_file_search(const ElfFile *elf, const DebugSearch *search, DebugFile *debug);
void debug_file_open(const ElfFile *elf, DebugFile *debug);
// The file that dwz moved the common part of `holder` to. Returns its name, found or not; or NULL
// if `holder` needs none.
const char *debug_file_open_shared(const ElfFile *holder, const DebugSearch *search,
                                   DebugFile *debug);
// Whatever ELF file is at `path`, which this takes over. False if there is none.
bool debug_file_open_path(char *path, DebugFile *debug);
void debug_file_close(DebugFile *debug);

// Appends the symbols of the debug file; failing that, those that the program holds compressed
// (MiniDebugInfo). Their names last as long as both DebugFiles.
void read_stripped_symbols(const ElfFile *elf, const DebugFile *debug, DebugFile *embedded,
                           Symbols *symbols);

// In hex. The caller frees it.
char *build_id_text(Cursor id);
