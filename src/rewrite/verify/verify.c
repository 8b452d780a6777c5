#include "rewrite/verify/verify.h"

#include "base/pool.h"
#include "cfi/pointer.h"
#include "rewrite/verify/verifier.h"

#include <inttypes.h>

typedef struct {
    CopyChecker *checker;
    Rejections rejections;
} Worker;

typedef struct {
    const Verifier *verifier;
    Worker workers[POOL_MAX_WORKERS];
} Checking;

static Error *failed(const Verifier *verifier, const char *problem, uint64_t where)
{
    return bad_input(&verifier->output->program->elf,
                     "the verifier rejected the output (%s, at 0x%" PRIx64
                     "); this is a bug in hone",
                     problem, where);
}

// The unwinder's binary search must find every record.
static Error *check_frame_index(const Verifier *verifier)
{
    const Elf64_Phdr *segment = elf_segment(&verifier->elf, PT_GNU_EH_FRAME);
    Cursor in = elf_bytes_at(&verifier->elf, segment ? segment->p_vaddr : 0);
    const EhFrame *frames = &verifier->frames;
    cursor_take(&in, 4);
    bool agrees = read_pointer(&in, POINTER_RELATIVE_32) == frames->bytes.base &&
                  cursor_uint(&in, 4) == frames->fdes.count;
    VEC_EACH (fde, &frames->fdes)
        agrees = agrees && in.base + (uint64_t)cursor_int(&in, 4) == fde->start &&
                 in.base + (uint64_t)cursor_int(&in, 4) == frames->bytes.base + fde->offset;
    VEC_EACH (old, &verifier->output->program->frames.fdes) {
        size_t at = VEC_LOWER_BOUND(&frames->fdes, old->start);
        while (at < frames->fdes.count && frames->fdes.items[at].offset < old->offset)
            at++;
        const Fde *now = at < frames->fdes.count ? &frames->fdes.items[at] : NULL;
        agrees = agrees && now && now->start == old->start && now->lsda == old->lsda;
    }
    return agrees && !in.failed ? NULL : failed(verifier, "a wrong unwind index", in.base);
}

static uint64_t jump_target(const Verifier *verifier, Decoder *decoder, uint64_t address)
{
    Insn insn;
    bool jumps = elf_decode(&verifier->elf, decoder, address, &insn) && insn.form.flow == FLOW_JUMP;
    return jumps ? insn.target : 0;
}

static Error *check_entry_jumps(Verifier *verifier, Decoder *decoder)
{
    VEC_EACH (patch, &verifier->output->patches) {
        const Image *image = patch->image;
        uint64_t target = jump_target(verifier, decoder, patch->address);
        if (patch->island && target == patch->island)
            target = jump_target(verifier, decoder, target);
        if (target != image->fragments[FRAGMENT_HOT].code.address + image->outer_entry)
            return failed(verifier, "an entry jump that misses its copy", patch->address);
        for (unsigned i = 1; i < patch->size; i++)
            bitmap_add(&verifier->overwritten, patch->address + i);
        for (unsigned i = 0; patch->island && i < JUMP_BYTES; i++)
            bitmap_add(&verifier->overwritten, patch->island + i);
    }
    VEC_EACH (reference, &verifier->output->program->references)
        if (bitmap_has(&verifier->overwritten, reference->target) &&
            !reference_is_to_itself(reference))
            return failed(verifier, "an entry jump over another target", reference->target);
    return NULL;
}

// An old instruction that takes a function's address must give what the new ones give.
static Error *check_old_pointers(const Verifier *verifier, Decoder *decoder, Bitmap *changed)
{
    const Output *output = verifier->output;
    VEC_EACH (taker, &output->program->address_takers) {
        uint64_t pointer = output_pointer_to(output, taker->target);
        if (pointer == taker->target || bitmap_has(&verifier->overwritten, taker->source + 1))
            continue;
        Insn insn;
        if (!elf_decode(&verifier->elf, decoder, taker->source, &insn) || insn.target != pointer)
            return failed(verifier, "a pointer that was left behind", taker->source);
        for (unsigned i = 0; i < insn.form.displacement_size; i++)
            bitmap_add(changed, taker->source + insn.form.displacement_at + i);
    }
    return NULL;
}

// The loader must find the same relocations and symbols, wherever their tables now are, and give
// each function the address that the code does.
static Error *check_loader_tables(const Verifier *verifier, Relocations *relocations,
                                  Symbols *symbols)
{
    const Output *output = verifier->output;
    const Program *program = output->program;
    TRY(elf_read_relocations(&verifier->elf, relocations));
    const Section *table = elf_section_of_type(&verifier->elf, SHT_DYNSYM);
    const Elf64_Dyn *tag = elf_dynamic(&verifier->elf, DT_SYMTAB);
    if (table && tag && tag->d_un.d_ptr != table->header.sh_addr)
        return failed(verifier, "a misplaced table of dynamic symbols", tag->d_un.d_ptr);
    elf_read_symbols(&verifier->elf, table, symbols);
    if (relocations->count != program->relocations.count ||
        symbols->count != program->dynamic_symbols.count)
        return failed(verifier, "lost relocations or symbols", 0);
    // Relocations of one place may come in another order, so they are compared by a sum.
    uint64_t difference = 0;
    VEC_EACH (old, &program->relocations)
        difference += (old->place | 1) * (old->kind == RELOCATION_RELATIVE
                                              ? output_pointer_to(output, (uint64_t)old->addend)
                                              : (uint64_t)old->addend);
    VEC_EACH (now, relocations)
        difference -= (now->place | 1) * (uint64_t)now->addend;
    if (difference)
        return failed(verifier, "a changed relocation", 0);
    for (size_t i = 0; i < symbols->count; i++) {
        const Symbol *old = &program->dynamic_symbols.items[i];
        uint64_t value = old->entry.st_value;
        if (symbols->items[i].entry.st_value !=
            (symbol_is_defined(old) ? output_pointer_to(output, value) : value))
            return failed(verifier, "a changed dynamic symbol", value);
    }
    return NULL;
}

// Returns where the next byte differs, or `size`.
static size_t next_difference(const uint8_t *a, const uint8_t *b, size_t at, size_t size)
{
    while (at + WORD_BYTES <= size && memcmp(a + at, b + at, WORD_BYTES) == 0)
        at += WORD_BYTES;
    while (at < size && a[at] == b[at])
        at++;
    return at;
}

static Error *check_old_code(const Verifier *verifier, const Bitmap *changed)
{
    const Program *program = verifier->output->program;
    VEC_EACH (range, &program->code) {
        const uint8_t *old = elf_bytes_at(&program->elf, range->start).data;
        Cursor now = elf_bytes_at(&verifier->elf, range->start);
        size_t size = range->end - range->start;
        if (now.size < size)
            return failed(verifier, "changed old code", range->start + now.size);
        for (size_t at = 0; (at = next_difference(old, now.data, at, size)) < size; at++)
            if (!bitmap_has(changed, range->start + at) &&
                !bitmap_has(&verifier->overwritten, range->start + at) &&
                !bitmap_has(&verifier->overwritten, range->start + at + 1))
                return failed(verifier, "changed old code", range->start + at);
    }
    return NULL;
}

static void check_one(void *context, size_t index, unsigned number)
{
    Checking *checking = context;
    Worker *worker = &checking->workers[number];
    if (!worker->checker)
        worker->checker = copy_checker_create(checking->verifier);
    const Image *image = checking->verifier->output->images.items[index];
    Rejection found = {.function = image->function->address};
    found.problem = check_copy(worker->checker, image, &found.where);
    if (found.problem)
        VEC_PUSH(&worker->rejections, found);
}

static Error *check_copies(const Verifier *verifier, unsigned threads, Rejections *rejections)
{
    Checking checking = {.verifier = verifier};
    pool_run(pool_size(threads), verifier->output->images.count, check_one, &checking);
    size_t before = rejections->count;
    for (Worker *worker = checking.workers; worker < checking.workers + POOL_MAX_WORKERS;
         worker++) {
        copy_checker_destroy(worker->checker);
        VEC_EACH (found, &worker->rejections)
            VEC_PUSH(rejections, *found);
        VEC_FREE(&worker->rejections);
    }
    if (rejections->count == before)
        return NULL;
    qsort(rejections->items + before, rejections->count - before, sizeof(Rejection),
          compare_by_key);
    return failed(verifier, rejections->items[before].problem, rejections->items[before].where);
}

static Error *check_file(Verifier *verifier, Decoder *decoder)
{
    const Output *output = verifier->output;
    TRY(error_prefix(
        elf_parse("its output", output->file.items, output->file.count, &verifier->elf), "%s",
        output->program->elf.path));
    TRY(eh_frame_read(&verifier->elf, &verifier->frames));
    TRY(check_frame_index(verifier));
    TRY(check_entry_jumps(verifier, decoder));
    Bitmap changed = bitmap_create(verifier->overwritten.start, verifier->overwritten.size);
    Error *error = check_old_pointers(verifier, decoder, &changed);
    if (!error)
        error = check_old_code(verifier, &changed);
    bitmap_destroy(&changed);
    Relocations relocations = {0};
    Symbols symbols = {0};
    if (!error)
        error = check_loader_tables(verifier, &relocations, &symbols);
    VEC_FREE(&relocations);
    VEC_FREE(&symbols);
    return error;
}

static void note_runtime(Verifier *verifier)
{
    const Output *output = verifier->output;
    VEC_EACH (symbol, &output->runtime.symbols)
        if (symbol_is_function(symbol) && starts_with(symbol->name, "hone_"))
            map_at(&verifier->runtime_entries,
                   symbol->entry.st_value + (uint64_t)runtime_shift(&output->runtime));
    if (output->counting)
        verifier->runtime_start = runtime_symbol(&output->runtime, "hone_start").st_value;
    verifier->site_count =
        output->counting ? output->counting->header.site_count : output->traced_functions;
}

Error *verifier_open(Verifier *verifier, const Output *output)
{
    const ElfFile *old = &output->program->elf;
    const Bitmap *code = &output->program->instruction_starts;
    *verifier = (Verifier){output, .overwritten = bitmap_create(code->start, code->size),
                           .span = {MAX(elf_segment(old, PT_LOAD)->p_vaddr, 1), output->data.end},
                           .allows_shadow_stack = elf_allows_shadow_stack(old)};
    VEC_EACH (image, &output->images)
        *map_at(&verifier->old_entries, image_entry(*image)) = (*image)->function->address;
    note_runtime(verifier);
    Decoder *decoder = decoder_create();
    Error *error = check_file(verifier, decoder);
    decoder_destroy(decoder);
    return error;
}

void verifier_close(Verifier *verifier)
{
    bitmap_destroy(&verifier->overwritten);
    map_deinit(&verifier->old_entries);
    map_deinit(&verifier->runtime_entries);
    eh_frame_deinit(&verifier->frames);
    elf_deinit(&verifier->elf);
}

Error *verify_output(const Output *output, unsigned threads, Rejections *rejections)
{
    Verifier verifier;
    Error *error = verifier_open(&verifier, output);
    if (!error)
        error = check_copies(&verifier, threads, rejections);
    verifier_close(&verifier);
    return error;
}
