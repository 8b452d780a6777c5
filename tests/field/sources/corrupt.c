// corrupt instrument|optimize|stress FILE OUTPUT PROFILE COUNT SEED [FUNCTION...]
//
// Rewrites FILE, then damages the output's new code in COUNT ways, one at a time, and asks the
// validator. Each gives a line: the kind of damage, what it hit, its offset in the file, the new
// bytes, and the verdict. It is linked so that it takes the place of verify_output.
#include "base/random.h"
#include "rewrite/rewrite.h"
#include "rewrite/verify/verifier.h"
#include "rewrite/verify/verify.h"

#include <inttypes.h>
#include <stdio.h>

typedef struct {
    const Verifier *verifier;
    Decoder *decoder;
    Random random;
    // What is to be damaged.
    const Image *image;
    const Fragment *fragment;
    Insn insn, before;
    const char *target;
    uint64_t address;
    Code bytes;
} Damage;

static uint64_t count, seed;

static uint8_t *byte_at(const Damage *d, uint64_t address)
{
    return d->verifier->output->file.items + (address - d->verifier->output->bias);
}

static uint64_t below(Damage *d, uint64_t limit)
{
    return random_below(&d->random, limit);
}

static void aim(Damage *d, const char *target, uint64_t address, unsigned size)
{
    d->target = target;
    d->address = address;
    d->bytes.size = (uint8_t)size;
    memcpy(d->bytes.bytes, byte_at(d, address), size);
}

static void choose_instruction(Damage *d)
{
    static const char *const roles[] = {"copied", "changed", "jump", "inserted", "inserted"};
    const Fragment *fragment = d->fragment;
    uint64_t start = fragment->code.address;
    uint64_t chosen = start + below(d, fragment->size);
    d->insn = (Insn){.address = start, .form.flow = FLOW_JUMP};
    do {
        d->before = d->insn;
        uint64_t at = insn_end(&d->before);
        decode(d->decoder, byte_at(d, at), start + fragment->size - at, at, &d->insn);
    } while (insn_end(&d->insn) <= chosen);
    const CodeSpan *span = &VEC_LAST(&fragment->spans);
    while (start + span->offset > d->insn.address)
        span--;
    aim(d, d->insn.form.flow == FLOW_NOP ? "no-op" : roles[span->role], d->insn.address,
        d->insn.form.size);
}

static bool change_register(Damage *d)
{
    const Form *form = &d->insn.form;
    unsigned fields = form->displacement_size + form->immediate_size;
    d->bytes.bytes[below(d, form->size - fields)] ^= 1 << below(d, 6);
    Insn now;
    return decode(d->decoder, d->bytes.bytes, form->size, 0, &now) && now.form.size == form->size &&
           now.form.flow == form->flow &&
           ((now.form.reads ^ form->reads) | (now.form.writes ^ form->writes)) & REGS_GENERAL;
}

static bool change_displacement(Damage *d)
{
    const Form *form = &d->insn.form;
    bool in_displacement = form->displacement_size && (!form->immediate_size || below(d, 2));
    unsigned size = in_displacement ? form->displacement_size : form->immediate_size;
    if (!size || form->flow == FLOW_NOP)
        return false;
    unsigned at = (in_displacement ? form->displacement_at : form->immediate_at) +
                  (below(d, 4) ? 0 : below(d, size));
    d->bytes.bytes[at] ^= 1 << below(d, 8);
    return true;
}

static bool change_condition(Damage *d)
{
    if (d->insn.form.flow != FLOW_BRANCH)
        return false;
    d->bytes.bytes[d->insn.form.immediate_at - 1] ^= 1 + below(d, 15);
    return true;
}

static void fill_with_nops(Code *code, unsigned from)
{
    while (from < code->size) {
        Code nop = code_nop(code->size - from);
        memcpy(code->bytes + from, nop.bytes, nop.size);
        from += nop.size;
    }
}

static bool drop_instruction(Damage *d)
{
    fill_with_nops(&d->bytes, 0);
    return d->insn.form.flow != FLOW_NOP;
}

// In place of padding that is run through.
static bool add_instruction(Damage *d)
{
    Reg reg = (Reg)below(d, REG_COUNT);
    Reg other = (Reg)below(d, REG_COUNT);
    const Code choices[] = {code_push(reg),
                            code_pop(reg),
                            code_move(reg, other),
                            code_subtract(reg, other),
                            code_compare_number(reg, 1),
                            code_load_stack(reg, 0),
                            code_store_stack(reg, -WORD_BYTES),
                            code_grow_stack(WORD_BYTES)};
    const Code *added = &choices[below(d, COUNT_OF(choices))];
    if (d->insn.form.flow != FLOW_NOP || !insn_continues(&d->before) || added->size > d->bytes.size)
        return false;
    memcpy(d->bytes.bytes, added->bytes, added->size);
    fill_with_nops(&d->bytes, added->size);
    return true;
}

static bool change_table_entry(Damage *d)
{
    const TableImage *table =
        d->image->tables.count ? &d->image->tables.items[below(d, d->image->tables.count)] : NULL;
    if (!table || !table->count)
        return false;
    unsigned size =
        table->kind == TABLE_ADDRESSES || table->kind == TABLE_POINTERS ? WORD_BYTES : 4;
    aim(d, "table", table->piece.address + size * below(d, table->count), size);
    if (below(d, 2))
        d->bytes.bytes[0] ^= 1 << below(d, 8);
    else
        memcpy(d->bytes.bytes, byte_at(d, table->piece.address + size * below(d, table->count)),
               size);
    return memcmp(d->bytes.bytes, byte_at(d, d->address), size) != 0;
}

static bool change_row(Damage *d)
{
    const EhFrame *frames = &d->verifier->frames;
    const Fde *fde = eh_frame_find(frames, d->insn.address);
    if (!fde || !fde->program_size)
        return false;
    aim(d, "unwind", frames->bytes.base + fde->program + below(d, fde->program_size), 1);
    d->bytes.bytes[0] ^= 1 << below(d, 8);
    return true;
}

static const struct {
    const char *name;
    bool (*apply)(Damage *);  // false if it cannot be done there
} kinds[] = {{"register", change_register},
             {"displacement", change_displacement},
             {"condition", change_condition},
             {"dropped", drop_instruction},
             {"added", add_instruction},
             {"entry", change_table_entry},
             {"row", change_row}};

static bool choose_damage(Damage *d, size_t kind)
{
    const Images *images = &d->verifier->output->images;
    for (int tries = 0; tries < 20000; tries++) {
        d->image = images->items[below(d, images->count)];
        d->fragment = &d->image->fragments[below(d, 4) ? FRAGMENT_HOT : FRAGMENT_COLD];
        if (!d->fragment->size)
            continue;
        choose_instruction(d);
        if (kinds[kind].apply(d))
            return true;
    }
    return false;
}

static void try_damage(Damage *d, CopyChecker *checker, const char *kind)
{
    uint8_t *bytes = byte_at(d, d->address);
    Code before = d->bytes;
    memcpy(before.bytes, bytes, before.size);
    memcpy(bytes, d->bytes.bytes, before.size);
    uint64_t where = 0;
    const char *problem = check_copy(checker, d->image, &where);
    memcpy(bytes, before.bytes, before.size);
    printf("%s\t%s\t%" PRIu64 "\t", kind, d->target, d->address - d->verifier->output->bias);
    for (unsigned i = 0; i < before.size; i++)
        printf("%02x", d->bytes.bytes[i]);
    printf("\t%s\n", problem ? problem : "passed");
}

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,readability-identifier-naming)
Error *__real_verify_output(const Output *output, unsigned threads, Rejections *rejections);
Error *__wrap_verify_output(const Output *output, unsigned threads, Rejections *rejections);

Error *__wrap_verify_output(const Output *output, unsigned threads, Rejections *rejections)
{
    TRY(__real_verify_output(output, threads, rejections));
    Verifier verifier;
    Error *error = verifier_open(&verifier, output);
    CopyChecker *checker = copy_checker_create(&verifier);
    Damage damage = {&verifier, decoder_create(), .random = {seed}};
    bool is_impossible[COUNT_OF(kinds)] = {0};
    for (uint64_t done = 0, turn = 0; !error && done < count && turn < COUNT_OF(kinds) * count;
         turn++) {
        size_t kind = turn % COUNT_OF(kinds);
        is_impossible[kind] = is_impossible[kind] || !choose_damage(&damage, kind);
        if (!is_impossible[kind]) {
            try_damage(&damage, checker, kinds[kind].name);
            done++;
        }
    }
    decoder_destroy(damage.decoder);
    copy_checker_destroy(checker);
    verifier_close(&verifier);
    return error;
}
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,readability-identifier-naming)

int main(int argc, char **argv)
{
    if (argc < 7)
        return 2;
    count = strtoull(argv[5], NULL, 10);
    seed = strtoull(argv[6], NULL, 10);
    RewriteOptions files = {
        argv[2], argv[3], {.only = {argv + 7, (size_t)argc - 7}}, .no_debug_info = true};
    OptimizeOptions options = {files,
                               {&argv[4], 1, 1},
                               .passes = passes_at_level(2),
                               .stress = strcmp(argv[1], "stress") == 0,
                               seed};
    RewriteSummary summary;
    Error *error = strcmp(argv[1], "instrument") == 0
                       ? instrument_file(&(InstrumentOptions){files, .profile = argv[4]}, &summary)
                       : optimize_file(&options, &summary);
    if (error)
        fprintf(stderr, "%s\n", error->message);
    int status = error != NULL;
    rewrite_summary_deinit(&summary);
    error_destroy(error);
    return status;
}
