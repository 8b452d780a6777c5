// Zydis takes about 100 ns for an instruction and its operands. But all that matters of one is
// decided by its head (prefixes, opcode, ModRM and SIB), and a program uses few distinct heads,
// so forms are cached by head. No head is the beginning of another, so trying each length that
// has been seen after the same opcode and ModRM finds at most one.
#include "arch/x86_64/form.h"

enum {
    SET_BITS = 14,
    MAX_CACHED_HEAD = 7,  // the key's last byte is the length
    // Clearing a cache takes about as long as this many instructions take without one.
    BEFORE_CACHING = 1 << 13,
};

typedef struct {
    uint64_t key;
    Form form;
} Entry;

typedef struct {
    uint8_t head_sizes[2][1 << 16];  // a bit for each size; without and after a REX prefix
    Entry sets[1 << SET_BITS][2];    // the first of a pair to be filled stays: it is likely common
} Cache;

struct Decoder {
    ZydisDecoder zydis;
    Cache *cache;
    unsigned uncached;  // how many were decoded before there was a cache
};

Decoder *decoder_create(void)
{
    Decoder *decoder = xcalloc(1, sizeof *decoder);
    ZydisDecoderInit(&decoder->zydis, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
    return decoder;
}

void decoder_destroy(Decoder *decoder)
{
    if (decoder)
        free(decoder->cache);
    free(decoder);
}

static uint64_t key_of(uint64_t word, unsigned head_size)
{
    return (word & (((uint64_t)1 << 8 * head_size) - 1)) | (uint64_t)head_size << 56;
}

// The one entry that may hold the key.
static Entry *entry_for(Cache *cache, uint64_t key)
{
    Entry *set = cache->sets[key * 0x9e3779b97f4a7c15U >> (64 - SET_BITS)];
    return __builtin_expect(set->key == key || !set->key, true) ? set : set + 1;
}

static bool find_form(Decoder *decoder, const uint8_t *bytes, size_t size, Form *form)
{
    unsigned head_size = 0;
    Cache *cache = decoder->cache;
    if (!cache) {
        if (++decoder->uncached == BEFORE_CACHING)
            decoder->cache = xcalloc_huge(sizeof *cache);
        return describe_form(&decoder->zydis, bytes, size, form, &head_size);
    }
    uint64_t word = 0;
    if (size >= sizeof word)
        memcpy(&word, bytes, sizeof word);
    else if (size > 0)
        memcpy(&word, bytes, size);
    bool has_rex = (word & 0xf0) == 0x40;
    uint8_t *table = cache->head_sizes[has_rex];
    // With the opcode as the high byte, the entries for one opcode lie together.
    uint16_t start = __builtin_bswap16((uint16_t)(word >> 8 * has_rex));
    uint8_t *sizes = &table[start];
    for (unsigned untried = *sizes; untried; untried &= untried - 1) {
        uint64_t key = key_of(word, (unsigned)__builtin_ctz(untried));
        const Entry *entry = entry_for(cache, key);
        if (entry->key == key) {
            *form = entry->form;
            return form->size <= size;
        }
    }
    if (!describe_form(&decoder->zydis, bytes, size, form, &head_size))
        return false;
    for (unsigned second = 0; head_size == 1U + has_rex && second < 256; second++)
        table[(start & 0xff00) | second] |= 1 << head_size;
    if (head_size <= MAX_CACHED_HEAD) {
        *sizes |= 1 << head_size;
        uint64_t key = key_of(word, head_size);
        *entry_for(cache, key) = (Entry){key, *form};
    }
    return true;
}

static int64_t signed_field(const uint8_t *at, unsigned size)
{
    int16_t half = 0;
    int32_t word = 0;
    int64_t whole = 0;
    switch (size) {
    case 1:
        return (int8_t)*at;
    case 2:
        memcpy(&half, at, 2);
        return half;
    case 4:
        memcpy(&word, at, 4);
        return word;
    case 8:
        memcpy(&whole, at, 8);
        return whole;
    default:
        return 0;
    }
}

int64_t insn_displacement(const Insn *insn)
{
    return signed_field(insn->bytes + insn->form.displacement_at, insn->form.displacement_size);
}

int64_t insn_immediate(const Insn *insn)
{
    return signed_field(insn->bytes + insn->form.immediate_at, insn->form.immediate_size);
}

bool decode(Decoder *decoder, const uint8_t *bytes, size_t size, uint64_t address, Insn *insn)
{
    if (size == 0 || !find_form(decoder, bytes, size, &insn->form))
        return false;
    insn->address = address;
    insn->bytes = bytes;
    insn->target = 0;
    if (insn->form.flow == FLOW_CALL || insn_is_direct_jump(insn))
        insn->target = insn_end(insn) + (uint64_t)insn_immediate(insn);
    else if (insn_has(insn, INSN_PC_RELATIVE))
        insn->target = insn_end(insn) + (uint64_t)insn_displacement(insn);
    if (insn_has(insn, INSN_SHIFTS) &&
        insn_immediate(insn) & (insn->form.width == WORD_BYTES ? 63 : 31))
        insn->form.kills |= insn->form.writes & REGS_FLAGS;
    return true;
}

unsigned arch_dwarf_column(Reg reg)
{
    static const uint8_t first_eight[] = {0, 2, 1, 3, 7, 6, 4, 5};
    return reg < COUNT_OF(first_eight) ? first_eight[reg] : reg;
}

RegSet regs_of_columns(uint32_t columns)
{
    RegSet regs = 0;
    for (unsigned reg = 0; reg < REG_COUNT; reg++)
        regs |= (columns >> arch_dwarf_column(reg) & 1) << reg;
    return regs;
}
