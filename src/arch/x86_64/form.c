#include "arch/x86_64/form.h"

typedef struct {
    ZydisDecodedInstruction insn;
    ZydisDecodedOperand operands[ZYDIS_MAX_OPERAND_COUNT];
} Decoded;

static Reg general_register(ZydisRegister reg)
{
    ZydisRegister whole = ZydisRegisterGetLargestEnclosing(ZYDIS_MACHINE_MODE_LONG_64, reg);
    bool general = whole >= ZYDIS_REGISTER_RAX && whole <= ZYDIS_REGISTER_R15;
    return general ? (Reg)(whole - ZYDIS_REGISTER_RAX) : REG_NONE;
}

// The register whose low bytes the operand is. That leaves out ah, bh, ch and dh.
static Reg low_register(const ZydisDecodedOperand *operand)
{
    if (operand->type != ZYDIS_OPERAND_TYPE_REGISTER ||
        (operand->reg.value >= ZYDIS_REGISTER_AH && operand->reg.value <= ZYDIS_REGISTER_BH))
        return REG_NONE;
    return general_register(operand->reg.value);
}

static RegSet flag_bits(ZydisAccessedFlagsMask mask)
{
    static const ZydisAccessedFlagsMask flags[] = {ZYDIS_CPUFLAG_CF, ZYDIS_CPUFLAG_PF,
                                                   ZYDIS_CPUFLAG_AF, ZYDIS_CPUFLAG_ZF,
                                                   ZYDIS_CPUFLAG_SF, ZYDIS_CPUFLAG_OF};
    RegSet bits = 0;
    for (unsigned i = 0; i < COUNT_OF(flags); i++)
        if (mask & flags[i])
            bits |= 1U << (REG_COUNT + i);
    return bits;
}

static void describe_flags(const Decoded *d, Form *form)
{
    const ZydisAccessedFlags *flags = d->insn.cpu_flags;
    if (!flags)
        return;
    RegSet written = flag_bits(flags->modified | flags->set_0 | flags->set_1 | flags->undefined);
    form->reads |= flag_bits(flags->tested);
    form->writes |= written;
    // A count of zero leaves the flags as they were, and the kernel restores them.
    ZydisInstructionCategory category = d->insn.meta.category;
    bool shifts = category == ZYDIS_CATEGORY_SHIFT || category == ZYDIS_CATEGORY_ROTATE;
    bool by_one = shifts && (d->insn.opcode & 0xfe) == 0xd0;
    if (shifts && form->immediate_size) {
        form->traits |= INSN_SHIFTS;
        form->width = d->insn.operand_width / 8;
    }
    if (by_one || (!shifts && category != ZYDIS_CATEGORY_STRINGOP && !(form->traits & INSN_SYSTEM)))
        form->kills |= written;
}

// A bit scan of zero keeps its destination, and older CPUs run tzcnt and lzcnt as bit scans. So
// does a look at a shadow stack or a segment that is not there.
static bool may_keep_destination(ZydisMnemonic name)
{
    return name == ZYDIS_MNEMONIC_BSF || name == ZYDIS_MNEMONIC_BSR ||
           name == ZYDIS_MNEMONIC_TZCNT || name == ZYDIS_MNEMONIC_LZCNT ||
           name == ZYDIS_MNEMONIC_RDSSPD || name == ZYDIS_MNEMONIC_RDSSPQ ||
           name == ZYDIS_MNEMONIC_LAR || name == ZYDIS_MNEMONIC_LSL;
}

static void describe_register(const Decoded *d, const ZydisDecodedOperand *operand, Form *form)
{
    RegSet bit = reg_bit(general_register(operand->reg.value));
    if (operand->actions & ZYDIS_OPERAND_ACTION_MASK_READ)
        form->reads |= bit;
    if (operand->actions & ZYDIS_OPERAND_ACTION_MASK_WRITE)
        form->writes |= bit;
    if ((operand->actions & ZYDIS_OPERAND_ACTION_WRITE) && operand->size >= 32 &&
        !may_keep_destination(d->insn.mnemonic) &&
        operand->visibility != ZYDIS_OPERAND_VISIBILITY_HIDDEN)
        form->kills |= bit;
}

static void describe_memory(const Decoded *d, const ZydisDecodedOperand *operand, Form *form)
{
    Reg base = general_register(operand->mem.base);
    Reg index = general_register(operand->mem.index);
    form->reads |= reg_bit(base) | reg_bit(index);
    if (operand->actions & ZYDIS_OPERAND_ACTION_MASK_WRITE)
        form->traits |= INSN_WRITES_MEMORY;
    if (operand->visibility == ZYDIS_OPERAND_VISIBILITY_HIDDEN)
        return;
    form->base = base;
    form->index = index;
    form->scale = operand->mem.scale;
    if (operand->mem.type != ZYDIS_MEMOP_TYPE_AGEN)
        form->traits |= INSN_USES_MEMORY;
    if (operand->mem.base == ZYDIS_REGISTER_RIP)
        form->traits |= INSN_PC_RELATIVE;
    if (operand->mem.base == ZYDIS_REGISTER_EIP)
        form->traits |= INSN_UNMOVABLE;
    if (operand->mem.segment == ZYDIS_REGISTER_FS || operand->mem.segment == ZYDIS_REGISTER_GS ||
        d->insn.address_width != 64 || d->insn.raw.disp.size == 64)
        form->traits |= INSN_ODD_OPERAND;
}

static Flow transfer_flow(const Decoded *d, Form *form)
{
    bool direct = d->insn.raw.imm[0].is_relative;
    // Makers disagree on what an operand size prefix does to a branch, unless REX.W overrides it.
    bool resized = (d->insn.attributes & ZYDIS_ATTRIB_HAS_OPERANDSIZE) && !d->insn.raw.rex.W;
    if (d->insn.meta.branch_type == ZYDIS_BRANCH_TYPE_FAR || resized)
        form->traits |= INSN_UNMOVABLE;
    if (!direct)
        form->src = low_register(&d->operands[0]);
    if (d->insn.mnemonic == ZYDIS_MNEMONIC_CALL)
        return direct ? FLOW_CALL : FLOW_CALL_INDIRECT;
    if (d->insn.mnemonic == ZYDIS_MNEMONIC_JMP)
        return direct ? FLOW_JUMP : FLOW_JUMP_INDIRECT;
    uint8_t row = d->insn.opcode & 0xf0;
    if (row != 0x70 && row != 0x80)
        form->traits |= INSN_RIGID;
    form->condition = d->insn.opcode & 0x0f;
    return FLOW_BRANCH;
}

static Flow describe_flow(const Decoded *d, Form *form)
{
    switch (d->insn.mnemonic) {
    case ZYDIS_MNEMONIC_NOP:
        // Other opcodes that do nothing today are reserved for new instructions.
        return d->insn.opcode == 0x90 || d->insn.opcode == 0x1f ? FLOW_NOP : FLOW_NEXT;
    case ZYDIS_MNEMONIC_INT3:
        return FLOW_TRAP;
    case ZYDIS_MNEMONIC_UD0:
    case ZYDIS_MNEMONIC_UD1:
    case ZYDIS_MNEMONIC_UD2:
    case ZYDIS_MNEMONIC_HLT:
        return FLOW_STOP;
    case ZYDIS_MNEMONIC_CALL:
    case ZYDIS_MNEMONIC_JMP:
        return transfer_flow(d, form);
    default:
        if (d->insn.meta.category == ZYDIS_CATEGORY_RET)
            return FLOW_RETURN;
        return d->insn.raw.imm[0].is_relative ? transfer_flow(d, form) : FLOW_NEXT;
    }
}

static uint16_t traits_by_name(const Decoded *d)
{
    switch (d->insn.mnemonic) {
    case ZYDIS_MNEMONIC_ENDBR64:
        return INSN_LANDING;
    case ZYDIS_MNEMONIC_SYSCALL:
    case ZYDIS_MNEMONIC_SYSENTER:
    case ZYDIS_MNEMONIC_INT:
    case ZYDIS_MNEMONIC_INT1:
    case ZYDIS_MNEMONIC_INT3:
    case ZYDIS_MNEMONIC_ENCLU:
        return INSN_SYSTEM;
    case ZYDIS_MNEMONIC_CMP:
    case ZYDIS_MNEMONIC_TEST:
    case ZYDIS_MNEMONIC_ADD:
    case ZYDIS_MNEMONIC_SUB:
    case ZYDIS_MNEMONIC_AND:
    case ZYDIS_MNEMONIC_INC:
    case ZYDIS_MNEMONIC_DEC:
        return INSN_FUSES;
    default:
        return d->insn.attributes & ZYDIS_ATTRIB_HAS_NOTRACK ? INSN_UNTRACKED : 0;
    }
}

static bool is_integer_operation(const Decoded *d)
{
    switch (d->insn.mnemonic) {
    case ZYDIS_MNEMONIC_MOV:
    case ZYDIS_MNEMONIC_MOVZX:
    case ZYDIS_MNEMONIC_MOVSX:
    case ZYDIS_MNEMONIC_MOVSXD:
    case ZYDIS_MNEMONIC_CDQE:
    case ZYDIS_MNEMONIC_LEA:
    case ZYDIS_MNEMONIC_ADD:
    case ZYDIS_MNEMONIC_SUB:
    case ZYDIS_MNEMONIC_INC:
    case ZYDIS_MNEMONIC_DEC:
    case ZYDIS_MNEMONIC_NEG:
    case ZYDIS_MNEMONIC_IMUL:
    case ZYDIS_MNEMONIC_CMP:
    case ZYDIS_MNEMONIC_TEST:
    case ZYDIS_MNEMONIC_AND:
    case ZYDIS_MNEMONIC_OR:
    case ZYDIS_MNEMONIC_XOR:
    case ZYDIS_MNEMONIC_NOT:
    case ZYDIS_MNEMONIC_SHL:
    case ZYDIS_MNEMONIC_SHR:
    case ZYDIS_MNEMONIC_SAR:
    case ZYDIS_MNEMONIC_RDSSPQ:
        break;
    default:
        if (d->insn.meta.category != ZYDIS_CATEGORY_CMOV &&
            d->insn.meta.category != ZYDIS_CATEGORY_SETCC)
            return false;
    }
    for (unsigned i = 0; i < d->insn.operand_count_visible; i++)
        if (d->operands[i].type == ZYDIS_OPERAND_TYPE_REGISTER &&
            general_register(d->operands[i].reg.value) == REG_NONE)
            return false;
    return true;
}

// Takes the operand as the source, if it is a register or plain memory.
static bool take_source(const ZydisDecodedOperand *operand, Form *form)
{
    form->src = low_register(operand);
    form->width = (uint8_t)(operand->size / 8);
    return form->src != REG_NONE ||
           (operand->type == ZYDIS_OPERAND_TYPE_MEMORY && !(form->traits & INSN_ODD_OPERAND));
}

static Operation describe_assignment(const Decoded *d, Form *form)
{
    const ZydisDecodedOperand *from = &d->operands[1];
    bool from_number = from->type == ZYDIS_OPERAND_TYPE_IMMEDIATE;
    bool wide = d->operands[0].size == 64;
    form->width = wide ? 8 : 4;
    switch (d->insn.mnemonic) {
    case ZYDIS_MNEMONIC_MOV:
    case ZYDIS_MNEMONIC_MOVZX:
        return from_number ? DOES_CONSTANT : take_source(from, form) ? DOES_MOVE : DOES_OTHER;
    case ZYDIS_MNEMONIC_MOVSXD:
    case ZYDIS_MNEMONIC_CDQE:
        return wide && take_source(from, form) ? DOES_MOVE_SIGNED : DOES_OTHER;
    case ZYDIS_MNEMONIC_LEA:
        return wide && !(form->traits & INSN_ODD_OPERAND) ? DOES_ADDRESS : DOES_OTHER;
    case ZYDIS_MNEMONIC_ADD:
        if (!wide || from_number || !take_source(from, form))
            return DOES_OTHER;
        return form->src != REG_NONE ? DOES_ADD : DOES_ADD_MEMORY;
    case ZYDIS_MNEMONIC_AND:
        return from_number ? DOES_MASK : DOES_OTHER;
    case ZYDIS_MNEMONIC_XOR:
    case ZYDIS_MNEMONIC_SUB:
        if (low_register(from) == form->dst) {
            form->reads &= ~reg_bit(form->dst);
            return DOES_CONSTANT;
        }
        if (wide && d->insn.mnemonic == ZYDIS_MNEMONIC_XOR && form->traits & INSN_PC_RELATIVE)
            return take_source(from, form) ? DOES_TOGGLE_MEMORY : DOES_OTHER;
        form->src = low_register(from);
        return wide && form->src != REG_NONE && d->insn.mnemonic == ZYDIS_MNEMONIC_SUB
                   ? DOES_SUBTRACT
                   : DOES_OTHER;
    case ZYDIS_MNEMONIC_CMP:
        return wide && take_source(from, form) ? DOES_COMPARE_WITH : DOES_OTHER;
    default:
        return DOES_OTHER;
    }
}

static Operation describe_stack_operation(const Decoded *d, Form *form)
{
    const ZydisDecodedOperand *first = &d->operands[0];
    bool is_word = d->insn.operand_width == 64;
    switch (d->insn.mnemonic) {
    case ZYDIS_MNEMONIC_POP:
        form->dst = is_word ? low_register(first) : REG_NONE;
        return DOES_POP;
    case ZYDIS_MNEMONIC_PUSH:
        return is_word && (form->immediate_size || take_source(first, form)) ? DOES_PUSH
                                                                             : DOES_OTHER;
    case ZYDIS_MNEMONIC_PUSHFQ:
        return DOES_PUSH_FLAGS;
    case ZYDIS_MNEMONIC_POPFQ:
        return DOES_POP_FLAGS;
    case ZYDIS_MNEMONIC_RDSSPQ:
        form->dst = low_register(first);
        return DOES_READ_SHADOW_STACK;
    default:
        return DOES_OTHER;
    }
}

static Operation describe_operation(const Decoded *d, Form *form)
{
    if (d->insn.mnemonic == ZYDIS_MNEMONIC_PREFETCHT0)
        return DOES_PREFETCH;
    Operation on_stack = describe_stack_operation(d, form);
    if (on_stack || d->insn.operand_count < 2 || form->flow != FLOW_NEXT)
        return on_stack;
    const ZydisDecodedOperand *first = &d->operands[0];
    const ZydisDecodedOperand *second = &d->operands[1];
    if (d->insn.mnemonic == ZYDIS_MNEMONIC_CMP && second->type == ZYDIS_OPERAND_TYPE_IMMEDIATE)
        return take_source(first, form) ? DOES_COMPARE : DOES_OTHER;
    if (d->insn.mnemonic == ZYDIS_MNEMONIC_MOV && first->type == ZYDIS_OPERAND_TYPE_MEMORY) {
        bool is_plain = first->size == 64 && !(form->traits & INSN_ODD_OPERAND);
        return is_plain && take_source(second, form) ? DOES_STORE : DOES_OTHER;
    }
    form->dst = low_register(first);
    return form->dst != REG_NONE && first->size >= 32 ? describe_assignment(d, form) : DOES_OTHER;
}

static bool sets_stack(const Decoded *d, const Form *form)
{
    ZydisMnemonic name = d->insn.mnemonic;
    if (name == ZYDIS_MNEMONIC_ADD || name == ZYDIS_MNEMONIC_SUB)
        return form->dst == REG_STACK && !form->immediate_size;
    if (name == ZYDIS_MNEMONIC_LEA)
        return form->dst == REG_STACK && (form->base != REG_STACK || form->index != REG_NONE);
    for (unsigned i = 0; i < d->insn.operand_count_visible; i++)
        if (d->operands[i].actions & ZYDIS_OPERAND_ACTION_MASK_WRITE &&
            low_register(&d->operands[i]) == REG_STACK)
            return true;
    return name == ZYDIS_MNEMONIC_LEAVE || name == ZYDIS_MNEMONIC_ENTER;
}

static unsigned describe_fields(const Decoded *d, Form *form)
{
    const ZydisDecodedInstructionRaw *raw = &d->insn.raw;
    form->displacement_at = raw->disp.offset;
    form->displacement_size = raw->disp.size / 8;
    form->immediate_at = raw->imm[0].offset;
    form->immediate_size = raw->imm[0].size / 8;
    // 3DNow! puts its opcode last.
    if (d->insn.encoding == ZYDIS_INSTRUCTION_ENCODING_3DNOW)
        return form->size;
    if (form->displacement_size)
        return form->displacement_at;
    return form->immediate_size ? form->immediate_at : form->size;
}

bool describe_form(const ZydisDecoder *zydis, const uint8_t *bytes, size_t size, Form *form,
                   unsigned *head_size)
{
    Decoded d;
    if (!ZYAN_SUCCESS(ZydisDecoderDecodeFull(zydis, bytes, size, &d.insn, d.operands)))
        return false;
    *form = (Form){.size = d.insn.length, .traits = traits_by_name(&d)};
    form->dst = form->src = form->base = form->index = REG_NONE;
    form->flow = describe_flow(&d, form);
    *head_size = describe_fields(&d, form);
    if (form->flow == FLOW_NOP)
        return true;
    for (unsigned i = 0; i < d.insn.operand_count; i++) {
        if (d.operands[i].type == ZYDIS_OPERAND_TYPE_REGISTER)
            describe_register(&d, &d.operands[i], form);
        else if (d.operands[i].type == ZYDIS_OPERAND_TYPE_MEMORY)
            describe_memory(&d, &d.operands[i], form);
    }
    describe_flags(&d, form);
    form->operation = describe_operation(&d, form);
    if (is_integer_operation(&d))
        form->traits |= INSN_INTEGER;
    if (sets_stack(&d, form))
        form->traits |= INSN_SETS_STACK;
    if (form->traits & INSN_SYSTEM) {
        form->reads |= REGS_GENERAL;
        form->writes |= REGS_CALLER_SAVED;
        form->traits |= INSN_WRITES_MEMORY;
    }
    return true;
}
