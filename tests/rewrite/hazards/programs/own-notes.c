// Reads a note in the way that the macro WAY names.
#include "check.h"
#include <link.h>
#include <string.h>

typedef struct {
    Elf64_Nhdr header;
    char owner[4];
    int contents;
} Note;

#define BY_HEADER 1
#define BY_CODE 2
#define BY_POINTER 3
#define BY_OFFSET 4

#if WAY == BY_HEADER
#define NOTE "\"own\"\n.long answer - ."
#else
#define NOTE "\"FDO\"\n.long 42"
#endif

__attribute__((used, visibility("hidden"))) const int answer = 42;
__asm__(".pushsection .note.own, \"a\", @note\n.balign 4\n"
        "own_note: .long 4, 4, 77\n.asciz " NOTE "\n.popsection");
extern const Note own_note __attribute__((visibility("hidden")));
extern const Elf64_Ehdr __ehdr_start __attribute__((visibility("hidden")));

#if WAY == BY_HEADER
FUNCTION int read_note(void)
{
    const char *file = (const char *)&__ehdr_start;
    const Elf64_Phdr *headers = (const Elf64_Phdr *)(file + __ehdr_start.e_phoff), *first = headers;
    while (first->p_type != PT_LOAD)
        first++;
    for (const Elf64_Phdr *h = headers; h < headers + __ehdr_start.e_phnum; h++) {
        const char *notes = file + (h->p_vaddr - first->p_vaddr);
        for (size_t at = 0; h->p_type == PT_NOTE && at + sizeof(Note) <= h->p_filesz; at += 4) {
            const Note *note = (const Note *)(notes + at);
            if (note->header.n_type == 77 && strcmp(note->owner, "own") == 0)
                return *(const int *)((const char *)&note->contents + note->contents);
        }
    }
    return 0;
}
#elif WAY == BY_CODE
FUNCTION int read_note(void)
{
    return own_note.contents;
}
#elif WAY == BY_POINTER
static const Note *volatile pointer = &own_note;

FUNCTION int read_note(void)
{
    return pointer->contents;
}
#else
__asm__(".pushsection .rodata\n.balign 4\noffset: .long own_note - .\n.popsection");
extern const int offset __attribute__((visibility("hidden")));

FUNCTION int read_note(void)
{
    return ((const Note *)((const char *)OPAQUE(&offset) + offset))->contents;
}
#endif

static char zeroed[100000];

int main(void)
{
    CHECK(read_note() == 42);
    CHECK(OPAQUE(&zeroed[0])[sizeof zeroed - 1] == 0);
    puts("read");
}
