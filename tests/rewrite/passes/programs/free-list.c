// Two allocators' free lists. One scrambles its links, and ends in an address that is not mapped.
#include "check.h"

#include <stdint.h>

typedef struct Cell {
    struct Cell *next;
    long value;
} Cell;

enum {
    CELLS = 1000
};

Cell cells[CELLS];
Cell *first;

FUNCTION Cell *take(void)
{
    Cell *cell = first;
    if (cell)
        first = cell->next;
    return cell;
}

FUNCTION Cell *take_scrambled(Cell **heads, int kind)
{
    Cell *cell = heads[kind];
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    heads[kind] = (Cell *)((uintptr_t)cell->next ^ (uintptr_t)cell >> 12);
    return cell;
}

FUNCTION void give(Cell *cell)
{
    cell->next = first;
    first = cell;
}

int main(void)
{
    long sum = 0;
    for (int round = 0; round < 50; round++) {
        for (int i = 0; i < CELLS; i++)
            give(&cells[i]);
        for (Cell *cell; (cell = take());) {
            Cell *heads[] = {NULL, cell};
            sum += ++take_scrambled(heads, 1)->value;
        }
    }
    printf("%ld\n", sum);
}
