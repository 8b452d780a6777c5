#include "base/vec.h"

void *vec_grow(void *items, size_t *capacity, size_t needed, size_t item_size)
{
    *capacity = MAX(needed, *capacity + *capacity / 2 + 4);
    return xresize(items, *capacity, item_size);
}

void string_vec_free(StringVec *strings)
{
    VEC_EACH (string, strings)
        free(*string);
    VEC_FREE(strings);
}

int compare_by_key(const void *a, const void *b)
{
    return COMPARE(*(const uint64_t *)a, *(const uint64_t *)b);
}

void u64_vec_sort_unique(U64Vec *values)
{
    VEC_SORT(values, compare_by_key);
    size_t kept = 0;
    for (size_t i = 0; i < values->count; i++)
        if (kept == 0 || values->items[kept - 1] != values->items[i])
            values->items[kept++] = values->items[i];
    values->count = kept;
}

size_t lower_bound(const void *items, size_t count, size_t item_size, uint64_t key)
{
    // Which half comes next cannot be predicted, so both are fetched and neither is branched to.
    size_t low = 0;
    while (count > 0) {
        size_t half = count / 2;
        const char *middle = (const char *)items + (low + half) * item_size;
        __builtin_prefetch(middle - half / 2 * item_size);
        __builtin_prefetch(middle + half / 2 * item_size);
        low += (count - half) & -(size_t)(*(const uint64_t *)(const void *)middle < key);
        count = half;
    }
    return low;
}

bool strings_contain(const StringVec *strings, const char *text)
{
    VEC_EACH (string, strings)
        if (strcmp(*string, text) == 0)
            return true;
    return false;
}

void strings_add(StringVec *strings, const char *text)
{
    if (!strings_contain(strings, text))
        VEC_PUSH(strings, xstrdup(text));
}

void split_words(const char *text, StringVec *words)
{
    for (text += strspn(text, ", \t"); *text; text += strspn(text, ", \t")) {
        size_t length = strcspn(text, ", \t");
        VEC_PUSH(words, xformat("%.*s", (int)length, text));
        text += length;
    }
}

void strings_append(StringVec *strings, char *const *texts, size_t count)
{
    for (size_t i = 0; texts && i < count && texts[i]; i++)
        VEC_PUSH(strings, xstrdup(texts[i]));
}
