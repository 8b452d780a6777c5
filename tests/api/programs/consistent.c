// Checks every list that the API gives for a file against the definition of its members. Then
// several threads read a fresh module at once, each from another place, and must learn the same.
#include <assert.h>
#include <hone/hone.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    THREADS = 4
};

#define EACH_OF(item, list, ...) for (size_t at = 0; (item = list(__VA_ARGS__, at)); at++)

static bool holds(const HoneLoop *loop, const HoneBlock *block)
{
    const HoneLoop *holder = hone_block_loop(block);
    while (holder && holder != loop)
        holder = hone_loop_parent(holder);
    return holder;
}

static bool is_entry(const HoneLoop *loop, const HoneBlock *block)
{
    const HoneBlock *entry;
    EACH_OF (entry, hone_loop_entry, loop)
        if (entry == block)
            return true;
    return false;
}

static void check_extent(const HoneCfg *cfg, const HoneLoop *loop, HoneExtent extent)
{
    size_t blocks = 0;
    size_t ranges = 0;
    uint64_t end = 0;
    const HoneBlock *block;
    EACH_OF (block, hone_cfg_block, cfg) {
        if (extent == HONE_WITH_SUBLOOPS ? !holds(loop, block) : hone_block_loop(block) != loop)
            continue;
        assert(hone_loop_block(loop, extent, blocks++) == block);
        HoneRange range = hone_block_range(block);
        if (range.start.value != end) {
            assert(!ranges || hone_loop_range(loop, extent, ranges - 1)->end.value == end);
            assert(hone_loop_range(loop, extent, ranges++)->start.value == range.start.value);
        }
        end = range.end.value;
    }
    assert(hone_loop_range(loop, extent, ranges - 1)->end.value == end);
    assert(!hone_loop_block(loop, extent, blocks) && !hone_loop_range(loop, extent, ranges));
}

static void check_loop(const HoneCfg *cfg, const HoneLoop *loop)
{
    size_t exits = 0;
    size_t back_edges = 0;
    const HoneBlock *block;
    const HoneEdge *edge;
    EACH_OF (block, hone_loop_block, loop, HONE_WITH_SUBLOOPS) {
        EACH_OF (edge, hone_block_successor, block) {
            if (!holds(loop, edge->to))
                assert(hone_loop_exit(loop, exits++) == edge);
            else if (is_entry(loop, edge->to))
                assert(hone_loop_back_edge(loop, back_edges++) == edge);
        }
    }
    assert(back_edges && !hone_loop_back_edge(loop, back_edges) && !hone_loop_exit(loop, exits));
    size_t children = 0;
    const HoneLoop *other;
    EACH_OF (other, hone_cfg_loop, cfg) {
        if (hone_loop_parent(other) == loop) {
            assert(hone_loop_child(loop, children++) == other);
            assert(hone_loop_depth(other) == hone_loop_depth(loop) + 1);
        }
    }
    assert(!hone_loop_child(loop, children));
    check_extent(cfg, loop, HONE_WITH_SUBLOOPS);
    check_extent(cfg, loop, HONE_WITHOUT_SUBLOOPS);
}

static void check_block(const HoneCfg *cfg, const HoneBlock *block)
{
    const HoneFunction *function = hone_cfg_function(cfg);
    const HoneFunction *owner = NULL;
    HoneFileAddress next = hone_block_range(block).start;
    assert(!hone_function_at(hone_function_module(function), next, &owner) && owner == function);
    assert(hone_cfg_loop_at(cfg, next) == hone_block_loop(block));
    const HoneInstruction *instruction;
    EACH_OF (instruction, hone_block_instruction, block) {
        assert(instruction->address.value == next.value && hone_cfg_block_at(cfg, next) == block);
        next.value += instruction->size;
    }
    assert(next.value == hone_block_range(block).end.value);
    const HoneEdge *edge;
    const HoneEdge *same;
    EACH_OF (edge, hone_block_successor, block) {
        EACH_OF (same, hone_block_predecessor, edge->to)
            if (same == edge)
                break;
        assert(same && edge->from == block);
    }
}

static void check_calls(const HoneCfg *cfg)
{
    const HoneCall *call;
    const HoneCall *same;
    EACH_OF (call, hone_cfg_call, cfg) {
        if (!call->callee || hone_function_is_stub(call->caller))
            continue;
        EACH_OF (same, hone_function_caller, call->callee)
            if (same->site.value == call->site.value)
                break;
        assert(same && same->caller == call->caller && same->is_tail_call == call->is_tail_call);
    }
}

static uint64_t mix_text(uint64_t digest, const char *text)
{
    for (; text && *text; text++)
        digest = digest * 31 + (unsigned char)*text;
    return digest;
}

static uint64_t digest_function(const HoneFunction *function, bool checks, size_t *loops)
{
    HoneCfg *cfg = NULL;
    assert(!hone_cfg_create(function, &cfg));
    uint64_t digest = mix_text(hone_cfg_block_count(cfg), hone_function_name(function));
    const HoneCall *first_caller = hone_function_caller(function, 0);
    digest += hone_function_language(function) + (first_caller ? first_caller->site.value : 0);
    const HoneLoop *loop;
    EACH_OF (loop, hone_cfg_loop, cfg) {
        const HoneSource *source = NULL;
        hone_error_free(hone_loop_source(loop, &source));
        digest = digest * 31 + hone_block_index(hone_loop_entry(loop, 0));
        for (; source; source = source->inlined_into)
            digest = mix_text(mix_text(digest + source->line, source->file), source->function);
        if (checks)
            check_loop(cfg, loop);
        ++*loops;
    }
    for (size_t i = 0; checks && i < hone_cfg_block_count(cfg); i++)
        check_block(cfg, hone_cfg_block(cfg, i));
    if (checks)
        check_calls(cfg);
    hone_cfg_free(cfg);
    return digest;
}

typedef struct {
    HoneModule *module;
    size_t start;  // in THREADS parts of the functions
    bool checks;
    uint64_t digest;
    size_t loops;
    pthread_t thread;
} Reader;

static void *read_all(void *argument)
{
    Reader *reader = argument;
    size_t count = hone_module_function_count(reader->module);
    for (size_t i = count; i-- > 0;) {
        size_t index = (i + reader->start * count / THREADS) % count;
        const HoneFunction *function = hone_module_function(reader->module, index);
        assert(hone_function_index(function) == index);
        reader->digest += digest_function(function, reader->checks, &reader->loops);
    }
    return NULL;
}

int main(int argc, char **argv)
{
    Reader alone = {.checks = true};
    HoneModule *shared = NULL;
    assert(argc == 2 && !hone_module_open(argv[1], NULL, &alone.module));
    assert(!hone_module_open(argv[1], NULL, &shared));
    read_all(&alone);
    Reader readers[THREADS];
    for (size_t i = 0; i < THREADS; i++) {
        readers[i] = (Reader){shared, .start = i};
        assert(pthread_create(&readers[i].thread, NULL, read_all, &readers[i]) == 0);
    }
    for (size_t i = 0; i < THREADS; i++) {
        pthread_join(readers[i].thread, NULL);
        assert(readers[i].digest == alone.digest);
    }
    printf("%zu\n", alone.loops);
    hone_module_close(shared);
    hone_module_close(alone.module);
}
