#include "arch/x86_64/cores.h"

#include <stdio.h>

// Mnemonics that have the same forms at the same costs. Every word follows a space, and a form is
// written as shape=row. A row has an index into `costs` for each core, which is 0 for none.
typedef struct {
    const char *mnemonics, *forms;
} Family;

#include "arch/x86_64/cost_tables.inc"

static const Family *find_family(const char *mnemonic)
{
    size_t length = strlen(mnemonic);
    for (const Family *family = families; family < families + COUNT_OF(families); family++)
        for (const char *at = family->mnemonics; (at = strstr(at, mnemonic)); at++)
            if (at[-1] == ' ' && (at[length] == ' ' || !at[length]))
                return family;
    return NULL;
}

const FormCost *find_cost(const Core *core, const char *mnemonic, const char *shape)
{
    char key[32];
    int length = snprintf(key, sizeof key, " %s=", shape);
    const Family *family = find_family(mnemonic);
    const char *form = family ? strstr(family->forms, key) : NULL;
    for (size_t column = 0; form && column < COUNT_OF(column_names); column++) {
        uint16_t index = rows[strtoul(form + length, NULL, 10)][column];
        if (index && strcmp(column_names[column], core->name) == 0)
            return &costs[index];
    }
    return NULL;
}
