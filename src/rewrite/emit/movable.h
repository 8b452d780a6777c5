// Which of the sections that follow the ELF header can move without the program noticing.
#pragma once

#include "program/program.h"

// The addresses of the file's first page that its code, data or exports may refer to.
Bitmap find_first_page_targets(const Program *program);

// The tag by which the loader finds the section, or DT_NULL if it is not one of its tables.
int64_t table_tag(const ElfFile *elf, const Section *section);

// Whether it is found through a program header: a note, or the interpreter's name.
bool has_own_header(const Section *section);

// Whether only a header or a tag leads to the section, and it holds no distance to anything else.
bool is_movable(const ElfFile *elf, const Bitmap *targets, const Section *section);
