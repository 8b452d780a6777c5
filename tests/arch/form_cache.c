// The decoder's cache gives the very form that Zydis would, whatever it has seen before.
#include "arch/x86_64/form.h"
#include "elf/elf.h"
#include "os/file.h"
#include "property.h"

#include <dlfcn.h>

typedef struct {
    Decoder *cached;
    ZydisDecoder plain;
    size_t instructions;
} Decoders;

static Decoders decoders_create(void)
{
    Decoders both = {.cached = decoder_create()};
    ZydisDecoderInit(&both.plain, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
    return both;
}

// Returns the instruction's size, or 0 if the bytes are none.
static size_t compare(Decoders *both, const uint8_t *bytes, size_t size)
{
    Form form;
    Insn insn;
    unsigned head_size = 0;
    bool is_valid = describe_form(&both->plain, bytes, size, &form, &head_size);
    assert_int_equal(decode(both->cached, bytes, size, 0, &insn), is_valid);
    if (!is_valid)
        return 0;
    if (insn_has(&insn, INSN_SHIFTS))
        insn.form.kills = form.kills;
    assert_memory_equal(&insn.form, &form, offsetof(Form, immediate_size) + 1);
    both->instructions++;
    return form.size;
}

static void invent_start(Random *random, uint8_t *bytes)
{
    static const uint8_t leads[] = {0x66, 0x67, 0xf2, 0xf3, 0xf0, 0x3e, 0x64, 0x65, 0x48, 0x41,
                                    0x4c, 0x0f, 0x0f, 0x0f, 0x38, 0x3a, 0xc4, 0xc5, 0x62, 0x8f};
    for (uint64_t i = 0, count = random_below(random, 4); i < count; i++)
        bytes[i] = leads[random_below(random, sizeof leads)];
}

// Each instruction is met again with other tails, which is when the cache answers.
static void random_bytes_agree(void **state)
{
    (void)state;
    Random random = {1};
    Decoders both = decoders_create();
    for (int round = 0; round < 150000; round++) {
        uint8_t bytes[MAX_INSN_BYTES];
        random_bytes(&random, bytes, sizeof bytes);
        invent_start(&random, bytes);
        size_t size = compare(&both, bytes, sizeof bytes);
        for (size_t kept = size; kept > 0; kept--) {
            random_bytes(&random, bytes + kept, sizeof bytes - kept);
            compare(&both, bytes, sizeof bytes);
        }
        compare(&both, bytes, 1 + random_below(&random, size + 1) % sizeof bytes);
    }
    assert_true(both.instructions > 200000);
    decoder_destroy(both.cached);
}

static void the_c_library_agrees(void **state)
{
    (void)state;
    Dl_info library = {0};
    MappedFile file;
    ElfFile elf;
    assert_true(dladdr(dlsym(RTLD_DEFAULT, "gnu_get_libc_version"), &library));
    assert_null(file_map(library.dli_fname, &file));
    assert_null(elf_parse(library.dli_fname, file.data, file.size, &elf));
    Cursor code = elf_section_bytes(&elf, elf_section(&elf, ".text"));
    Decoders both = decoders_create();
    for (size_t at = 0; at < code.size;) {
        size_t size = compare(&both, code.data + at, code.size - at);
        at += MAX(size, 1);
    }
    assert_true(both.instructions > 100000);
    decoder_destroy(both.cached);
    elf_deinit(&elf);
    file_unmap(&file);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_bytes_agree),
        cmocka_unit_test(the_c_library_agrees),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
