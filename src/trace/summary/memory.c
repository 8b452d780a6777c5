#include "trace/summary/memory.h"

#include "base/map.h"

// One site in one process. What it had at the peak is noted only when it first changes after that.
typedef struct {
    uint32_t site, process;
    uint64_t blocks, bytes;
    uint64_t peak_bytes, peak_number;
} Account;

typedef struct {
    uint64_t bytes, peak_bytes, peak_time;
    uint64_t peak_number;  // how many times it has had more than ever
} Heap;

typedef struct {
    uint64_t size;
    uint32_t account;  // NONE if it is free, or was not chosen
} HeapBlock;

typedef struct {
    const Trace *trace;
    const TraceFilter *filter;
    MemorySummary *summary;
    bool *is_of_heap;  // by name
    uint32_t exec;     // the name of the event after which a process has a new heap
    VEC(Heap) heaps;
    VEC(Account) accounts;
    VEC(HeapBlock) blocks;
    Map heaps_by_pid, sites_by_key, accounts_by_key, blocks_by_address;
    Map overtaken;  // blocks whose address was given out again before their realloc was recorded
} Summing;

static void change_account(Summing *summing, HeapBlock block, int sign)
{
    Account *account = &summing->accounts.items[block.account];
    Heap *heap = &summing->heaps.items[account->process];
    if (account->peak_number != heap->peak_number) {
        account->peak_bytes = account->bytes;
        account->peak_number = heap->peak_number;
    }
    account->blocks += (uint64_t)sign;
    account->bytes += (uint64_t)sign * block.size;
    heap->bytes += (uint64_t)sign * block.size;
}

static uint64_t key_of(uint32_t process, uint64_t address)
{
    return address + process * 0x9e3779b97f4a7c15U;
}

static void release(Summing *summing, uint64_t key, bool is_resize)
{
    uint64_t *number = is_resize ? map_find(&summing->overtaken, key) : NULL;
    if (!number || summing->blocks.items[*number - 1].account == NONE)
        number = map_find(&summing->blocks_by_address, key);
    HeapBlock *block = number ? &summing->blocks.items[*number - 1] : NULL;
    if (!block || block->account == NONE)
        return;
    change_account(summing, *block, -1);
    block->account = NONE;
}

static uint32_t account_of(Summing *summing, uint32_t process, const TraceEvent *event)
{
    uint32_t site =
        VEC_INTERN(&summing->summary->sites, &summing->sites_by_key,
                   (uint64_t)event->site << 32 | event->name, {event->site, .name = event->name});
    summing->summary->sites.items[site].count++;
    summing->summary->sites.items[site].bytes += event->detail;
    return VEC_INTERN(&summing->accounts, &summing->accounts_by_key, (uint64_t)process << 32 | site,
                      {site, process, .peak_number = summing->heaps.items[process].peak_number});
}

static void allocate(Summing *summing, uint32_t process, const TraceEvent *event)
{
    uint64_t key = key_of(process, (uint64_t)event->result);
    uint32_t index = VEC_INTERN(&summing->blocks, &summing->blocks_by_address, key, {0, NONE});
    if (summing->blocks.items[index].account != NONE) {
        uint32_t aside = VEC_INTERN(&summing->blocks, &summing->overtaken, key, {0, NONE});
        summing->blocks.items[aside] = summing->blocks.items[index];
    }
    HeapBlock block = {event->detail, wants_span(summing->filter, event)
                                          ? account_of(summing, process, event)
                                          : NONE};
    summing->blocks.items[index] = block;
    if (block.account == NONE)
        return;
    change_account(summing, block, 1);
    Heap *heap = &summing->heaps.items[process];
    if (heap->bytes > heap->peak_bytes)
        *heap = (Heap){heap->bytes, heap->bytes, event->time, heap->peak_number + 1};
}

static bool add_event(void *context, const TraceEvent *event)
{
    Summing *summing = context;
    uint32_t pid = summing->trace->threads.items[event->thread].pid;
    if (event->name == summing->exec && event->kind != EVENT_BEGIN && !event->result)
        *map_at(&summing->heaps_by_pid, pid) = 0;
    if (event->kind != EVENT_INSTANT || !summing->is_of_heap[event->name])
        return true;
    TraceAct act = summing->trace->names.items[event->name].act;
    uint32_t process = VEC_INTERN(&summing->heaps, &summing->heaps_by_pid, pid, {0});
    bool is_allocated = act != ACT_FREE && event->result && !is_failure(event->result);
    // A realloc that fails keeps the block, unless it was for no bytes.
    if (act == ACT_FREE || (act == ACT_RESIZE && event->object && (is_allocated || !event->detail)))
        release(summing, key_of(process, event->object), act == ACT_RESIZE);
    if (is_allocated)
        allocate(summing, process, event);
    return true;
}

static void close_accounts(Summing *summing)
{
    const Heap *largest = summing->heaps.items;
    VEC_EACH (heap, &summing->heaps)
        largest = heap->peak_bytes > largest->peak_bytes ? heap : largest;
    VEC_EACH (account, &summing->accounts) {
        SiteMemory *site = &summing->summary->sites.items[account->site];
        site->unfreed += account->blocks;
        site->unfreed_bytes += account->bytes;
        if (&summing->heaps.items[account->process] == largest)
            site->peak_bytes =
                account->peak_number == largest->peak_number ? account->peak_bytes : account->bytes;
    }
    summing->summary->peak_time = largest ? largest->peak_time : 0;
}

Error *summarize_memory(const Trace *trace, const TraceFilter *filter, MemorySummary *summary)
{
    *summary = (MemorySummary){.knows_lifetimes = !trace->dropped && !trace->overwritten &&
                                                  !trace->pauses.count && !trace->heap_gaps};
    Summing summing = {trace, filter, summary,
                       .is_of_heap = xcalloc(trace->names.count + 1, sizeof(bool)), NONE};
    bool has_any = false;
    for (size_t i = 0; i < trace->names.count; i++) {
        const TraceName *name = &trace->names.items[i];
        summing.is_of_heap[i] =
            name->act == ACT_ALLOCATE || name->act == ACT_RESIZE || name->act == ACT_FREE;
        summary->knows_lifetimes &= !summing.is_of_heap[i] || !name_omitted(name);
        if (name->act == ACT_NOTE && strcmp(name->text, "exec") == 0)
            summing.exec = (uint32_t)i;
        has_any |= summing.is_of_heap[i];
    }
    Error *error = has_any ? trace_read(trace, NONE, add_event, &summing) : NULL;
    close_accounts(&summing);
    free(summing.is_of_heap);
    VEC_FREE(&summing.heaps);
    VEC_FREE(&summing.accounts);
    VEC_FREE(&summing.blocks);
    Map *maps[] = {&summing.heaps_by_pid, &summing.sites_by_key, &summing.accounts_by_key,
                   &summing.blocks_by_address, &summing.overtaken};
    for (size_t i = 0; i < COUNT_OF(maps); i++)
        map_deinit(maps[i]);
    return error;
}
