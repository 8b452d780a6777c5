// The tables know an instruction by its mnemonic and shape. This adds what depends on the very
// registers, the address and the neighbours.
#include "arch/x86_64/cores.h"
#include "arch/x86_64/effects.h"
#include "arch/x86_64/shape.h"

static bool has(const Core *core, Trait trait)
{
    return core->details->traits & trait;
}

// Whether the mnemonic, less the v of a vector form, is among the words, each between spaces.
static bool is_one_of(const Decoded *decoded, const char *words)
{
    const char *name = ZydisMnemonicGetString(decoded->insn.mnemonic);
    name += *name == 'v';
    size_t length = strlen(name);
    for (const char *at = words; (at = strstr(at, name)); at++)
        if (at[-1] == ' ' && at[length] == ' ')
            return true;
    return false;
}

static bool is_masked(const Decoded *decoded)
{
    return decoded->insn.encoding == ZYDIS_INSTRUCTION_ENCODING_EVEX &&
           decoded->insn.avx.mask.reg != ZYDIS_REGISTER_K0;
}

// Whether the last two operands are registers of at least 32 bits.
static bool ends_with_registers(const Decoded *decoded, bool *same)
{
    unsigned count = decoded->insn.operand_count_visible;
    if (count < 2 || is_masked(decoded))
        return false;
    const ZydisDecodedOperand *last = &decoded->operands[count - 1];
    const ZydisDecodedOperand *other = last - 1;
    if (other->encoding == ZYDIS_OPERAND_ENCODING_MASK)
        other--;
    if (last->type != ZYDIS_OPERAND_TYPE_REGISTER || other->type != ZYDIS_OPERAND_TYPE_REGISTER)
        return false;
    *same = last->reg.value == other->reg.value;
    return last->size >= 32;
}

static bool has_immediate(const Decoded *decoded)
{
    return decoded->insn.raw.imm[0].size;
}

static bool is_small_addition(const Decoded *decoded, const Demand *demand)
{
    const Sum *sum = &demand->result;
    return is_one_of(decoded, " add sub inc dec lea ") && demand->has_result &&
           decoded->insn.operand_width == 64 && sum->regs[0] < REG_COUNT &&
           sum->regs[1] == REG_NONE && sum->constant >= -1024 && sum->constant < 1024;
}

static void do_while_renaming(Demand *demand)
{
    demand->compute = (Stage){.exists = true};
    demand->slots = 1;
}

// Zen notes when the upper part of a register is zero, as that of a scalar nearly always is, and
// then has nothing to merge a result with.
static void drop_merge(const Decoded *decoded, Demand *demand)
{
    const ZydisDecodedOperand *merged =
        &decoded->operands[decoded->insn.encoding == ZYDIS_INSTRUCTION_ENCODING_VEX];
    if (decoded->insn.encoding == ZYDIS_INSTRUCTION_ENCODING_EVEX ||
        !is_one_of(decoded, " cvtsi2ss cvtsi2sd cvtss2sd cvtsd2ss sqrtss sqrtsd rcpss rsqrtss "
                            "roundss roundsd "))
        return;
    demand->reads =
        merged[1].type == ZYDIS_OPERAND_TYPE_REGISTER ? place_of(merged[1].reg.value) : 0;
}

static void apply_idioms(const Core *core, const Decoded *decoded, Demand *demand)
{
    bool same = false;
    if (has(core, POPCNT_READS_RESULT) && decoded->insn.mnemonic == ZYDIS_MNEMONIC_POPCNT)
        demand->reads |= place_of(decoded->operands[0].reg.value);
    // A gather whose mask is all ones, as it nearly always is, does not wait for its destination.
    if (has(core, IS_ZEN) && decoded->insn.meta.category == ZYDIS_CATEGORY_AVX2GATHER)
        demand->reads &= ~place_of(decoded->operands[0].reg.value);
    if (has(core, IS_ZEN))
        drop_merge(decoded, demand);
    // These keep the old value if the source is zero.
    if (is_one_of(decoded, " bsf bsr "))
        demand->reads |= place_of(decoded->operands[0].reg.value);
    if (has(core, FOLDS_SMALL_ADDITIONS) && !demand->fused && is_small_addition(decoded, demand))
        do_while_renaming(demand);
    if (!ends_with_registers(decoded, &same) || demand->fused)
        return;
    if (same && is_one_of(decoded, " xor sub pxor pxord pxorq xorps xorpd ")) {
        demand->reads = 0;
        do_while_renaming(demand);
    } else if (same && is_one_of(decoded, " pcmpeqb pcmpeqw pcmpeqd pcmpeqq pcmpgtb pcmpgtw "
                                          "pcmpgtd psubb psubw psubd psubq ")) {
        demand->reads = 0;
    } else if (same && has(core, IS_ZEN) && decoded->insn.mnemonic == ZYDIS_MNEMONIC_SBB) {
        demand->reads = PLACE_CARRY;
    } else if (decoded->insn.mnemonic == ZYDIS_MNEMONIC_MOV) {
        if (has(core, DROPS_INTEGER_MOVES) && (!same || has(core, IS_ZEN)))
            do_while_renaming(demand);
    } else if (is_one_of(decoded, " movaps movapd movups movupd movdqa movdqu movdqa32 movdqa64 "
                                  "movdqu8 movdqu16 movdqu32 movdqu64 ")) {
        do_while_renaming(demand);
    }
}

static bool fuses_with(const Core *core, const Decoded *decoded, const Insn *next)
{
    if (!next || next->form.flow != FLOW_BRANCH || insn_has(next, INSN_RIGID) ||
        is_vector_register(decoded->operands) ||
        !is_one_of(decoded, has(core, IS_ZEN) ? " cmp test add sub and or xor inc dec "
                                              : " cmp test add sub and inc dec "))
        return false;
    const ZydisDecodedOperand *memory = named_memory(decoded);
    if (has(core, IS_ZEN))
        return !memory || (has(core, FUSES_MEMORY_TESTS) && is_one_of(decoded, " cmp test "));
    if (memory && (memory->actions & ZYDIS_OPERAND_ACTION_MASK_WRITE ||
                   memory->mem.base == ZYDIS_REGISTER_RIP || has_immediate(decoded)))
        return false;
    // A bit for each pair of conditions: o, b, z, be, s, p, l, le.
    unsigned conditions = is_one_of(decoded, " test and ")  ? 0xff
                          : is_one_of(decoded, " inc dec ") ? 0xc4
                                                            : 0xce;
    return conditions >> (next->form.condition / 2) & 1;
}

static DataKind data_kind(const Demand *demand)
{
    if (!demand->is_vector)
        return DATA_INTEGER;
    return demand->access_size <= 16 ? DATA_XMM : demand->access_size <= 32 ? DATA_YMM : DATA_ZMM;
}

// How many elements a gather or a scatter moves.
static unsigned element_count(const Decoded *decoded, const ZydisDecodedOperand *memory)
{
    if (!memory || memory->mem.type != ZYDIS_MEMOP_TYPE_VSIB)
        return 1;
    unsigned index_bits = decoded->insn.opcode & 1 ? 64 : 32;
    return decoded->insn.avx.vector_length / MAX(index_bits, memory->size);
}

static Stage stage_of(PortSet address_ports, Access access, unsigned elements)
{
    Stage stage = {.exists = true, .latency = access.latency};
    stage.uses[0] = (PortUse){address_ports, (float)elements};
    stage.uses[address_ports != 0] = (PortUse){access.ports, (float)(access.cycles * elements)};
    return stage;
}

static void add_accesses(const Core *core, const Decoded *decoded, Demand *demand)
{
    const Accesses *accesses = core->details->accesses;
    const ZydisDecodedOperand *memory = named_memory(decoded);
    bool indexed = memory && memory->mem.index;
    unsigned elements = element_count(decoded, memory);
    if (demand->load.exists) {
        demand->load =
            stage_of(accesses->load_address_ports, accesses->loads[data_kind(demand)], elements);
        demand->load.latency +=
            has(core, IS_ZEN) && indexed &&
            (memory->mem.scale > 1 || (memory->mem.base && memory->mem.disp.value));
    }
    if (demand->store.exists) {
        PortSet ports =
            accesses->store_address_ports | (indexed ? 0 : accesses->plain_store_address_ports);
        demand->store = stage_of(0, accesses->stores[data_kind(demand)], elements);
        demand->store_address = stage_of(0, (Access){0, ports, 1}, elements);
        if (demand->is_vector)
            demand->store.uses[1] = (PortUse){accesses->vector_store_ports, (float)elements};
        // On Zen, the load and the operation of a read-modify-write do the store's work too.
        if (has(core, IS_ZEN) && demand->load.exists && !demand->is_vector) {
            demand->store_address = (Stage){0};
            demand->store.uses[0] = (PortUse){0};
        }
    }
}

static void allow_renaming(const Core *core, Demand *demand)
{
    bool is_eager = has(core, RENAMES_MORE_MEMORY);
    bool updates = demand->load.exists && demand->store.exists;
    demand->renames_memory = has(core, RENAMES_MEMORY) && !demand->is_vector &&
                             (demand->access_size >= 4 || (is_eager && updates));
    demand->renames_in_place = is_eager || !demand->compute.exists || demand->store.exists;
}

// Zen's shuffles run in its integer vector unit, whatever type their names have.
static void place_by_type(const char *name, Demand *demand)
{
    static const char *const shuffles[] = {"unpck",   "shuf",  "perm", "insert",
                                           "extract", "broad", "mov"};
    if (!demand->compute.uses[0].ports || (demand->reads | demand->writes) & REGS_GENERAL)
        return;
    bool is_real = *name != 'p';
    for (size_t i = 0; i < COUNT_OF(shuffles); i++)
        is_real &= !starts_with(name, shuffles[i]);
    demand->input_domain = demand->result_domain = 1 + is_real;
}

// Only the results of the adder have a way to go, and only to other units.
static void place_by_adder(const Decoded *decoded, Demand *demand)
{
    bool adds =
        is_one_of(decoded, " addps addpd addss addsd subps subpd subss subsd addsubps addsubpd ");
    demand->result_domain = adds;
    demand->input_domain = adds ? 1 : demand->compute.uses[0].ports ? 2 : 0;
}

static void add_zen_vector_delays(const Core *core, const Decoded *decoded, Demand *demand)
{
    const char *name = ZydisMnemonicGetString(decoded->insn.mnemonic);
    name += *name == 'v';
    bool converts = strncmp(name, "cvt", 3) == 0;
    demand->general_delay = converts ? 5 : 3;
    if (has(core, ADDS_BACK_TO_BACK))
        place_by_adder(decoded, demand);
    else if (!converts)
        place_by_type(name, demand);
}

// Intel pairs a load with the operation that uses it, and a store's address with its data. An
// index splits the first kind of pair again at issue, unless the operation is like `add reg, mem`.
static void count_intel_slots(const Decoded *decoded, Demand *demand)
{
    const ZydisDecodedOperand *memory = named_memory(decoded);
    bool computes = demand->slots;
    demand->slots += demand->store.exists + (demand->load.exists && !computes);
    demand->fetch_slots = demand->slots;
    if (!memory || !demand->load.exists || !computes)
        return;
    bool updates_register = decoded->insn.operand_count_visible == 2 &&
                            decoded->operands[0].actions & ZYDIS_OPERAND_ACTION_MASK_READ &&
                            !demand->store.exists;
    if (has_immediate(decoded) && (demand->is_vector || memory->mem.base == ZYDIS_REGISTER_RIP))
        demand->fetch_slots = ++demand->slots;
    else if (memory->mem.index && !updates_register)
        demand->slots++;
}

static void count_slots(const Core *core, const Decoded *decoded, Demand *demand)
{
    if (has(core, IS_ZEN))
        demand->fetch_slots = demand->slots + (decoded->insn.raw.imm[0].size == 64);
    else
        count_intel_slots(decoded, demand);
    demand->slots = MAX(demand->slots, 1);
    demand->fetch_slots = MAX(demand->fetch_slots, 1);
}

static const char *find_obstacle(const Core *core, const Decoded *decoded)
{
    const ZydisDecodedInstruction *insn = &decoded->insn;
    if (insn->attributes & ZYDIS_ATTRIB_HAS_LOCK ||
        (insn->mnemonic == ZYDIS_MNEMONIC_XCHG && named_memory(decoded)))
        return "atomic operations wait for the memory system";
    if (insn->meta.category == ZYDIS_CATEGORY_STRINGOP)
        return "string operations take as long as their data";
    if (insn->meta.category == ZYDIS_CATEGORY_X87_ALU ||
        insn->meta.category == ZYDIS_CATEGORY_FCMOV)
        return "the x87 unit is not modelled";
    if (is_one_of(decoded, " movnti movntps movntpd movntdq movntss movntsd "))
        return "non-temporal stores go at the speed of memory";
    if (insn->encoding == ZYDIS_INSTRUCTION_ENCODING_EVEX && !has(core, HAS_EVEX))
        return "this CPU has no AVX-512";
    return NULL;
}

static const char *look_up(const Core *core, const Insn *insn, Decoded *decoded,
                           const FormCost **cost)
{
    ZydisDecoder decoder;
    ZydisDecoderInit(&decoder, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
    if (ZYAN_FAILED(ZydisDecoderDecodeFull(&decoder, insn->bytes, insn->form.size, &decoded->insn,
                                           decoded->operands)))
        return "it is not an instruction";
    const char *obstacle = find_obstacle(core, decoded);
    Shape shape;
    if (obstacle)
        return obstacle;
    if (shape_of(&decoded->insn, decoded->operands, &shape))
        *cost = find_cost(core, ZydisMnemonicGetString(decoded->insn.mnemonic), shape.letters);
    return *cost ? NULL : "this CPU's table has no figures for it";
}

void describe_demand(const Core *core, const Insn *insn, const Insn *next, bool taken,
                     Demand *demand)
{
    Decoded decoded;
    const FormCost *cost = NULL;
    *demand = (Demand){.unknown = look_up(core, insn, &decoded, &cost)};
    if (!cost)
        return;
    describe_effects(&decoded, insn->address, demand);
    bool accesses = demand->load.exists || demand->store.exists;
    demand->slots = cost->slots;
    // A load into part of a register has the rest to wait for, even if it computes nothing.
    demand->compute.exists =
        cost->uses[0].ports || !accesses || (demand->reads && !demand->store.exists);
    demand->compute.latency = cost->latency;
    memcpy(demand->compute.uses, cost->uses, sizeof cost->uses);
    demand->fused = fuses_with(core, &decoded, next);
    if (taken && insn_is_direct_jump(insn) && cost->uses[0].ports)
        demand->compute.uses[0].ports = core->details->taken_branch_ports;
    if (is_one_of(&decoded, " mul mulx imul ") && decoded.insn.operand_width >= 32 &&
        __builtin_popcount(demand->writes & REGS_GENERAL) == 2) {
        bool named = decoded.insn.mnemonic == ZYDIS_MNEMONIC_MULX;
        demand->compute.latency = 3;
        demand->late_writes = place_of(named ? decoded.operands[0].reg.value : ZYDIS_REGISTER_RDX);
    }
    apply_idioms(core, &decoded, demand);
    if (has(core, IS_ZEN) && demand->is_vector)
        add_zen_vector_delays(core, &decoded, demand);
    add_accesses(core, &decoded, demand);
    allow_renaming(core, demand);
    count_slots(core, &decoded, demand);
}
