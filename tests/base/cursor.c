// What a Buffer is given, a Cursor gives back; and from a buffer cut short it fails.
#include "base/cursor.h"
#include "base/buffer.h"
#include "property.h"

typedef enum {
    UNSIGNED,
    SIGNED,
    ULEB,
    SLEB,
    STRING,
    KIND_COUNT
} Kind;

typedef struct {
    Kind kind;
    unsigned size;
    uint64_t value;
    size_t end;
} Field;

static Field write_field(Random *random, Buffer *out)
{
    Field field = {random_below(random, KIND_COUNT), 1 + random_below(random, 8),
                   .value = (uint64_t)random_signed(random)};
    unsigned spare_bits = 64 - 8 * field.size;
    if (field.kind == UNSIGNED)
        field.value >>= spare_bits;
    if (field.kind == SIGNED)
        field.value = (uint64_t)((int64_t)field.value >> spare_bits);
    if (field.kind == STRING) {
        field.value = field.size - 1;
        buffer_string(out, &"1234567"[7 - field.value]);
    } else if (field.kind == ULEB) {
        size_t before = out->count;
        buffer_uleb(out, field.value);
        assert_int_equal(out->count - before, uleb_size(field.value));
    } else if (field.kind == SLEB) {
        buffer_sleb(out, (int64_t)field.value);
    } else {
        buffer_uint(out, field.value, field.size);
    }
    field.end = out->count;
    return field;
}

static uint64_t read_field(Cursor *in, const Field *field)
{
    switch (field->kind) {
    case UNSIGNED:
        return cursor_uint(in, field->size);
    case SIGNED:
        return (uint64_t)cursor_int(in, field->size);
    case ULEB:
        return cursor_uleb(in);
    case SLEB:
        return (uint64_t)cursor_sleb(in);
    default:
        return strlen(cursor_string(in));
    }
}

static void fields_come_back_up_to_any_cut(void **state)
{
    (void)state;
    Random random = {1};
    for (int round = 0; round < 2000; round++) {
        Buffer out = {0};
        Field fields[8];
        for (size_t i = 0; i < COUNT_OF(fields); i++)
            fields[i] = write_field(&random, &out);
        for (size_t cut = 0; cut <= out.count; cut++) {
            Cursor in = cursor_over(out.items, cut, 0);
            for (const Field *field = fields; field < fields + COUNT_OF(fields); field++) {
                bool is_whole = field->end <= cut;
                assert_int_equal(read_field(&in, field), is_whole ? field->value : 0);
                assert_int_equal(in.failed, !is_whole);
                assert_int_equal(in.at, MIN(field->end, cut));
            }
        }
        VEC_FREE(&out);
    }
}

// A writer and a reader that shared a mistake would pass the test above.
static void leb128_is_the_usual_one(void **state)
{
    (void)state;
    static const uint8_t expected[] = {0x7f, 0x80, 0x01, 0xb9, 0x64, 0x7e, 0xff, 0x00, 0xff, 0x7e};
    Buffer out = {0};
    buffer_uleb(&out, 127);
    buffer_uleb(&out, 128);
    buffer_uleb(&out, 12857);
    buffer_sleb(&out, -2);
    buffer_sleb(&out, 127);
    buffer_sleb(&out, -129);
    assert_int_equal(out.count, sizeof expected);
    assert_memory_equal(out.items, expected, sizeof expected);
    VEC_FREE(&out);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(fields_come_back_up_to_any_cut),
        cmocka_unit_test(leb128_is_the_usual_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
