// The original comes back bit for bit from any edit that was recorded, and from no other.
#include "elf/original.h"
#include "property.h"

static void scribble(Random *random, uint8_t *bytes, size_t size)
{
    for (uint64_t left = random_below(random, 20); left > 0; left--) {
        size_t start = random_below(random, 4) ? random_below(random, size) : size - 1;
        random_bytes(random, bytes + start, 1 + random_number(random) % MIN(size - start, 300));
    }
}

static bool comes_back(const Buffer *file, size_t record_at, const Buffer *original)
{
    Section sections[] = {
        {.name = ".hone.text"},
        {{.sh_type = SHT_PROGBITS, .sh_offset = record_at, file->count - record_at},
         ORIGINAL_SECTION},
    };
    ElfFile elf = {"rewritten", file->items, file->count, .sections = {sections, 2, 2}};
    Buffer recovered = {0};
    Error *error = recover_original(&elf, &recovered);
    bool succeeded = !error;
    if (succeeded) {
        assert_int_equal(recovered.count, original->count);
        assert_memory_equal(recovered.items, original->items, original->count);
    }
    error_destroy(error);
    VEC_FREE(&recovered);
    return succeeded;
}

static void check_one_edit(Random *random)
{
    size_t size = sizeof(Elf64_Ehdr) + random_number(random) % 5000;
    Buffer original = {0};
    Buffer file = {0};
    Buffer record = {0};
    VEC_ZEROED(&original, size);
    scribble(random, original.items, size);
    buffer_bytes(&file, original.items, size);
    scribble(random, file.items, size);
    record_original(original.items, size, file.items, &record);
    random_bytes(random, file.items, sizeof(Elf64_Ehdr));
    buffer_bytes(&file, record.items, record.count);
    assert_true(comes_back(&file, size, &original));

    size_t at = random_below(random, size);
    bool is_recorded = at < sizeof(Elf64_Ehdr) || file.items[at] != original.items[at];
    file.items[at]++;
    assert_int_equal(comes_back(&file, size, &original), is_recorded);
    VEC_FREE(&record);
    VEC_FREE(&file);
    VEC_FREE(&original);
}

static void originals_come_back(void **state)
{
    (void)state;
    Random random = {1};
    for (int round = 0; round < 3000; round++)
        check_one_edit(&random);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(originals_come_back)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
