// The ELF file behind a module of a recording.
#pragma once

#include "elf/elf.h"
#include "os/clock.h"
#include "recording/recording.h"

#include <time.h>

// For CODE_FILE and CODE_VDSO. Fails if the file is missing or is no longer the one that ran, with
// a message that can serve as a warning. Release `file` even after an error.
Error *recorded_file_open(const RecordedModule *module, ElfFile *file);

// Gives each file that cannot be opened a path in one of the folders, by the longest ending of its
// own.
void find_moved_files(Recording *recording, const StringVec *folders);

// The address of the byte at `offset` in the file; `offset` itself if no segment loads it.
uint64_t address_of_offset(const ElfFile *elf, uint64_t offset);
// The time of a file's last change, as `RecordedModule` holds it; 0 if it is missing.
uint64_t file_change_time(const char *path);
