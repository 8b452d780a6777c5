// Samples in Callgrind's format, by instruction and line. Inlined code counts for the function
// whose machine code holds it. Readers find a function's inclusive cost by adding up the calls to
// it, so a recursive call is given no cost. A call's count is that of the samples that met it.
#include "export/formats.h"
#include "report/breakdown.h"
#include "text/utf8.h"

#include <inttypes.h>

// An instruction's own cost, or that of its calls to one routine.
typedef struct {
    uint64_t key;     // its routine, then its item
    uint32_t callee;  // or NONE
    uint64_t calls;
    Cost cost;
} Entry;

typedef struct {
    const Places *places;
    Breakdown addresses;
    VEC(Entry) entries;
    Map named;
    bool has_weights;
    Buffer *out;
} Writing;

static const Item *item_at(const Writing *writing, uint32_t item)
{
    return &writing->addresses.items.items.items[item];
}

static uint64_t key_of(const Writing *writing, uint32_t item)
{
    return (uint64_t)item_at(writing, item)->routine << 32 | item;
}

static void add_calls(Writing *writing)
{
    const CallTree *tree = &writing->addresses.tree;
    uint32_t *outermost = xcalloc(tree->nodes.count, sizeof *outermost);
    for (size_t i = 1; i < tree->nodes.count; i++)
        outermost[i] = item_at(writing, tree->nodes.items[i].item)->routine;
    drop_nested_keys(tree, outermost, writing->places->routines.count);
    Map numbers = {0};
    for (size_t i = 1; i < tree->nodes.count; i++) {
        const CallNode *node = &tree->nodes.items[i];
        uint32_t site = tree->nodes.items[node->parent].item;
        uint32_t callee = item_at(writing, node->item)->routine;
        if (site == NONE || !node->total.samples)
            continue;
        uint32_t number = VEC_INTERN(&writing->entries, &numbers, (uint64_t)site << 32 | callee,
                                     (Entry){key_of(writing, site), .callee = callee});
        Entry *entry = &writing->entries.items[number];
        entry->calls += node->total.samples;
        cost_add(&entry->cost, outermost[i] == NONE ? (Cost){0} : node->total);
    }
    map_deinit(&numbers);
    free(outermost);
}

static ORDER(compare_entries, Entry, compare_by_key(a, b), FALLING(callee));

// A name is spelled out once, and has only its number afterwards.
static void write_name(Writing *writing, const char *key, char kind, uint32_t index,
                       const char *name)
{
    uint64_t *is_named = map_at(&writing->named, (uint64_t)kind << 32 | index);
    buffer_format(writing->out, "%s=(%" PRIu32 ")", key, index + 2);
    if (!*is_named) {
        VEC_PUSH(writing->out, ' ');
        write_without_controls(writing->out, name && *name ? name : "???");
    }
    *is_named = true;
    VEC_PUSH(writing->out, '\n');
}

static void write_file(Writing *writing, const char *key, uint32_t file)
{
    write_name(writing, key, 'f', file, places_file(writing->places, file));
}

static void write_routine(Writing *writing, uint32_t index, bool is_callee)
{
    const Routine *routine = &writing->places->routines.items[index];
    write_name(writing, is_callee ? "cob" : "ob", 'o', routine->module,
               places_module_path(writing->places, routine->module));
    write_file(writing, is_callee ? "cfi" : "fl", routine->file);
    write_name(writing, is_callee ? "cfn" : "fn", 'n', index, routine->name);
}

static void write_cost(const Writing *writing, Cost cost)
{
    if (writing->has_weights)
        buffer_format(writing->out, " %" PRIu64, cost.weight);
    buffer_format(writing->out, " %" PRIu64 "\n", cost.samples);
}

// callgrind_annotate makes a function of its own from each file of inlined code, so the line that
// is written is the outermost one, in the function's own file.
static void write_entry(Writing *writing, const Entry *entry)
{
    const Item *item = item_at(writing, (uint32_t)entry->key);
    const CodePlace *place = &writing->places->places.items[item->subject];
    uint32_t file = writing->places->routines.items[item->routine].file;
    const SourceFrame *frame = place_frames(writing->places, place);
    if (entry->callee != NONE) {
        const Routine *callee = &writing->places->routines.items[entry->callee];
        write_routine(writing, entry->callee, true);
        buffer_format(writing->out, "calls=%" PRIu64 " 0x%" PRIx64 " %" PRIu32 "\n", entry->calls,
                      callee->address, callee->line);
    }
    buffer_format(writing->out, "0x%" PRIx64 " %" PRIu32, place->address,
                  frame->file == file ? frame->line : 0);
    write_cost(writing, entry->cost);
}

static void write_header(const Writing *writing, const Selection *selection)
{
    Buffer *out = writing->out;
    buffer_format(out, "# callgrind format\nversion: 1\ncreator: hone " HONE_VERSION "\ncmd:");
    VEC_EACH (word, &selection->recording->command) {
        VEC_PUSH(out, ' ');
        write_without_controls(out, *word);
    }
    buffer_format(out, "\ndesc: Event: ");
    write_without_controls(out, selection_event(selection)->name);
    buffer_format(out, "\npositions: instr line\nevents: %sSamples\nsummary:",
                  writing->has_weights ? "Events " : "");
    write_cost(writing, selection->total);
}

Error *export_callgrind_samples(const Selection *selection, Places *places, Buffer *out)
{
    Writing writing = {places, .out = out};
    writing.has_weights =
        !selection_event(selection)->is_time && selection->total.weight != selection->total.samples;
    places_analyse(places, NULL);
    breakdown_make(selection, places, BY_ADDRESS, NULL, NULL, &writing.addresses);
    for (uint32_t i = 0; i < writing.addresses.items.items.count; i++)
        if (writing.addresses.costs[i].self.samples)
            VEC_PUSH(&writing.entries,
                     (Entry){key_of(&writing, i), NONE, 0, writing.addresses.costs[i].self});
    add_calls(&writing);
    VEC_SORT(&writing.entries, compare_entries);
    write_header(&writing, selection);
    VEC_EACH (entry, &writing.entries) {
        if (entry == writing.entries.items || entry->key >> 32 != entry[-1].key >> 32) {
            VEC_PUSH(out, '\n');
            write_routine(&writing, (uint32_t)(entry->key >> 32), false);
        }
        write_entry(&writing, entry);
    }
    VEC_FREE(&writing.entries);
    map_deinit(&writing.named);
    breakdown_deinit(&writing.addresses);
    return NULL;
}
