// An exception table that is written is read back with the same sites, actions and types.
#include "cfi/lsda.h"
#include "property.h"

enum {
    CODE = 0x1000,
    TABLE = 0x40000000,
};

typedef struct {
    Lsda lsda;
    Buffer actions, specifications, file;
    U32Vec action_numbers;
    Elf64_Phdr load;
} Table;

static int64_t add_specification(Random *random, Table *t)
{
    int64_t filter = -1 - (int64_t)t->specifications.count;
    for (uint64_t left = random_below(random, 4); left > 0; left--)
        buffer_uleb(&t->specifications, 1 + random_below(random, t->lsda.types.count));
    buffer_uleb(&t->specifications, 0);
    return filter;
}

// `next` is the number of an earlier action, or 0.
static uint32_t add_action(Table *t, int64_t filter, uint32_t next)
{
    VEC_PUSH(&t->action_numbers, t->actions.count + 1);
    buffer_sleb(&t->actions, filter);
    buffer_sleb(&t->actions, next ? (int64_t)next - 1 - (int64_t)t->actions.count : 0);
    return VEC_LAST(&t->action_numbers);
}

static uint32_t any_action(Random *random, const Table *t)
{
    uint64_t pick = random_below(random, t->action_numbers.count + 1);
    return pick < t->action_numbers.count ? t->action_numbers.items[pick] : 0;
}

static void invent_table(Random *random, Table *t)
{
    for (uint64_t left = random_below(random, 3) * random_below(random, 100); left > 0; left--)
        VEC_PUSH(&t->lsda.types, random_below(random, 8) ? 1 + random_below(random, TABLE) : 0);
    t->lsda.has_types = t->lsda.types.count > 0;
    t->lsda.types_are_indirect = t->lsda.has_types && random_below(random, 2);
    for (uint64_t left = random_below(random, 60); left > 0; left--) {
        int64_t filter = (int64_t)random_below(random, t->lsda.types.count + 1);
        if (t->lsda.has_types && random_below(random, 4) == 0)
            filter = add_specification(random, t);
        add_action(t, filter, any_action(random, t));
    }
    for (uint64_t left = random_below(random, 50), end = 0; left > 0; left--) {
        uint64_t start = end + random_number(random) % 20000;
        uint64_t pad = random_number(random) % (1 << 20);
        end = start + 1 + random_number(random) % 20000;
        VEC_PUSH(&t->lsda.sites, {start, end, pad, pad ? any_action(random, t) : 0});
    }
}

static bool write_and_read(Table *t, Lsda *read)
{
    Lsda *lsda = &t->lsda;
    lsda->actions = cursor_over(t->actions.items, t->actions.count, 0);
    lsda->specifications = cursor_over(t->specifications.items, t->specifications.count, 0);
    size_t field = lsda_write(lsda, lsda->sites.items, lsda->sites.count, &t->file);
    VEC_EACH (type, &lsda->types) {
        field -= 4;
        store_uint(t->file.items + field, *type ? *type - (TABLE + field) : 0, 4);
    }
    t->load = (Elf64_Phdr){PT_LOAD, .p_vaddr = TABLE, .p_filesz = t->file.count, t->file.count};
    ElfFile elf = {"table", t->file.items, t->file.count, .segments = {&t->load, 1, 1}};
    return lsda_read(&elf, &(Fde){CODE, TABLE - CODE, .lsda = TABLE}, read);
}

static void table_deinit(Table *t)
{
    lsda_deinit(&t->lsda);
    VEC_FREE(&t->actions);
    VEC_FREE(&t->specifications);
    VEC_FREE(&t->file);
    VEC_FREE(&t->action_numbers);
}

static void expect_same(const Lsda *written, const Lsda *read)
{
    assert_int_equal(read->sites.count, written->sites.count);
    for (size_t i = 0; i < MIN(read->sites.count, written->sites.count); i++) {
        const CallSite *a = &written->sites.items[i];
        const CallSite *b = &read->sites.items[i];
        assert_int_equal(b->start, CODE + a->start);
        assert_int_equal(b->end, CODE + a->end);
        assert_int_equal(b->pad, a->pad ? CODE + a->pad : 0);
        assert_int_equal(b->action, a->action);
        assert_true(lsda_same_action(written, a->action, read, b->action));
    }
    assert_true(read->types.count <= written->types.count);
    assert_memory_equal(read->types.items, written->types.items, 8 * read->types.count);
}

static void tables_come_back(void **state)
{
    (void)state;
    Random random = {1};
    for (int round = 0; round < 2000; round++) {
        Table t = {0};
        Lsda read;
        invent_table(&random, &t);
        assert_true(write_and_read(&t, &read));
        expect_same(&t.lsda, &read);
        lsda_deinit(&read);
        table_deinit(&t);
    }
}

// Every site has one chain of `length` actions, each of which names `types` types.
static bool is_read(unsigned sites, unsigned length, unsigned types)
{
    Table t = {.lsda.has_types = true};
    VEC_PUSH(&t.lsda.types, 0);
    buffer_fill(&t.specifications, 1, types);
    buffer_uleb(&t.specifications, 0);
    uint32_t action = 0;
    for (unsigned i = 0; i < length; i++)
        action = add_action(&t, types ? -1 : 1, action);
    for (uint64_t i = 0; i < sites; i++)
        VEC_PUSH(&t.lsda.sites, {i, i + 1, 1, action});
    Lsda read;
    bool understood = write_and_read(&t, &read);
    if (understood)
        expect_same(&t.lsda, &read);
    lsda_deinit(&read);
    table_deinit(&t);
    return understood;
}

static void long_lists_are_read_whole_or_refused(void **state)
{
    (void)state;
    assert_true(is_read(1, 5000, 0));
    assert_true(is_read(1, 1, 5000));
    assert_true(is_read(2000, 200, 0));
    assert_false(is_read(2000, 4000, 0));
    assert_false(is_read(2000, 4000, 4000));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tables_come_back),
        cmocka_unit_test(long_lists_are_read_whole_or_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
