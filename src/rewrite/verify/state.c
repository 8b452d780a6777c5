#include "rewrite/verify/state.h"

// Each makes another function of one value.
enum {
    SALT_SIGN = 0x100,
    SALT_SHADOW,
};

Value narrowed(Value value, unsigned width)
{
    if (width >= value.width)
        return value;
    if (is_number(value.id))
        return word_value(value.id & (((uint64_t)1 << 8 * width) - 1));
    return (Value){value.id, width};
}

Value sign_extended(Value value)
{
    return word_value(fingerprint(whole(value) + SALT_SIGN));
}

Value loaded(const State *s, uint64_t address, unsigned width)
{
    return (Value){fingerprint(s->memory + fingerprint(address)), width};
}

uint64_t operand_address(const Side *side, const Insn *insn, uint64_t base)
{
    const Form *form = &insn->form;
    if (insn_has(insn, INSN_PC_RELATIVE))
        return base + insn->target;
    return (form->base == REG_NONE ? 0 : whole(side->regs[form->base])) +
           (form->index == REG_NONE ? 0 : whole(side->regs[form->index]) * form->scale) +
           (uint64_t)insn_displacement(insn);
}

void learn(State *s, Fact fact)
{
    s->facts[s->fact_count++ % MAX_FACTS] = fact;
}

void learn_condition(State *s, const Side *side, uint8_t condition)
{
    Fact fact = side->compared;
    if (fact.value.width && (condition == IF_EQUAL || condition == IF_NOT_EQUAL) && side == &s->now)
        learn(s,
              (Fact){fact.value, fact.number, condition == IF_EQUAL ? FACT_EQUAL : FACT_UNEQUAL});
    if (!fact.value.width || (condition != IF_BELOW && condition != IF_NOT_ABOVE) ||
        fact.number > INT32_MAX || fact.kind == FACT_EQUAL)
        return;
    if (side == &s->old && fact.value.width == 4)
        fact.value.width = WORD_BYTES;
    learn(s, (Fact){fact.value, fact.number + (condition == IF_NOT_ABOVE), FACT_BELOW});
}

bool rules_out(const Side *side, uint8_t condition)
{
    const Fact *fact = &side->compared;
    if (fact->value.width != WORD_BYTES || !is_number(fact->value.id) || fact->kind == FACT_EQUAL ||
        fact->number > INT32_MAX)
        return false;
    return condition == IF_BELOW && fact->value.id >= fact->number;
}

uint64_t bound_of(const State *s, Value value)
{
    if (value.id < INT32_MAX)
        return value.id + 1;
    uint64_t bound = value.width == 1 ? 256 : 0;
    for (const Fact *fact = s->facts; fact < s->facts + MIN(s->fact_count, MAX_FACTS); fact++)
        if (fact->kind == FACT_BELOW && fact->value.id == value.id && fact->number &&
            fact->value.width >= value.width && (!bound || fact->number < bound))
            bound = fact->number;
    return bound;
}

const Fact *find_fact(const State *s, FactKind kind, uint64_t id)
{
    for (const Fact *fact = s->facts; fact < s->facts + MIN(s->fact_count, MAX_FACTS); fact++)
        if (fact->kind == kind && whole(fact->value) == id)
            return fact;
    return NULL;
}

bool has_no_shadow_stack(const State *s)
{
    const Fact *fact = find_fact(s, FACT_EQUAL, fingerprint(SALT_SHADOW));
    return fact && fact->number == 0;
}

uint64_t unknown_result(const Side *side, const Insn *insn, Value source)
{
    uint64_t halves[2] = {0};
    memcpy(halves, insn->bytes, insn->form.size);
    uint64_t result =
        fingerprint(fingerprint(fingerprint(halves[0]) + halves[1]) + insn->target) + whole(source);
    for (RegSet regs = insn->form.reads; regs; regs &= regs - 1)
        result = fingerprint(result) + whole(side->regs[__builtin_ctz(regs)]);
    return fingerprint(result);
}

void write_unknown(Side *side, const Form *form, uint64_t unknown)
{
    // Sums of flags are never made, so they need be no more than distinct.
    for (RegSet regs = form->kills & REGS_FLAGS; regs; regs &= regs - 1)
        side->regs[__builtin_ctz(regs)] = word_value(unknown + regs);
    for (RegSet regs = form->writes & ~(form->kills & REGS_FLAGS); regs; regs &= regs - 1) {
        unsigned reg = (unsigned)__builtin_ctz(regs);
        uint64_t kept = form->kills >> reg & 1 ? 0 : whole(side->regs[reg]);
        side->regs[reg] = word_value(fingerprint(unknown + reg + 3 * kept));
    }
    if (form->writes & REGS_FLAGS)
        side->compared.value.width = 0;
}

// A mask either keeps a few low bits, or takes a few away.
static Value masked(State *s, Value value, const Insn *insn, uint64_t unknown)
{
    int64_t mask = insn_immediate(insn);
    Value part = word_value(fingerprint(unknown - 1));
    if (mask < 0 && insn->form.width < WORD_BYTES)
        return part;
    learn(s, (Fact){part, (uint64_t)(mask < 0 ? ~mask : mask) + 1, FACT_BELOW});
    return mask < 0 ? word_value(whole(value) - part.id) : part;
}

// Its width is 0 if the operation is not modelled.
static Value result_of(State *s, const Side *side, const Insn *insn, Value source, uint64_t base,
                       uint64_t unknown)
{
    const Form *form = &insn->form;
    Value before = form->dst == REG_NONE ? (Value){0} : side->regs[form->dst];
    switch (form->operation) {
    case DOES_MOVE:
        return source;
    case DOES_MOVE_SIGNED:
        if (bound_of(s, source))
            learn(s, (Fact){sign_extended(source), bound_of(s, source), FACT_BELOW});
        return sign_extended(source);
    case DOES_ADDRESS:
        return word_value(operand_address(side, insn, base));
    case DOES_CONSTANT:
        return narrowed(word_value((uint64_t)insn_immediate(insn)), form->width);
    case DOES_ADD:
    case DOES_ADD_MEMORY:
        return word_value(whole(before) + whole(source));
    case DOES_SUBTRACT:
        return word_value(whole(before) - whole(source));
    case DOES_MASK:
        return masked(s, before, insn, unknown);
    case DOES_READ_SHADOW_STACK:
        return word_value(fingerprint(whole(before) + SALT_SHADOW));
    default:
        return (Value){0};
    }
}

void evaluate(State *s, Side *side, const Insn *insn, Value source, uint64_t base, uint64_t unknown)
{
    const Form *form = &insn->form;
    Value result = result_of(s, side, insn, source, base, unknown);
    write_unknown(side, form, unknown);
    if (result.width)
        side->regs[form->dst] = result;
    if (form->operation == DOES_COMPARE)
        side->compared = (Fact){
            source, .number = narrowed(word_value((uint64_t)insn_immediate(insn)), form->width).id};
    // The operands change places, so this can show only whether they are equal.
    if (form->operation == DOES_COMPARE_WITH && side == &s->now)
        side->compared = (Fact){source, whole(side->regs[form->dst]), FACT_EQUAL};
}
