// Asks for alignment where it saves fetching a cache line, and the padding seldom runs.
#include "rewrite/passes/passes.h"

enum {
    FUNCTION_ALIGNMENT = 16,
    MAX_LOOP_PADDING = 31,
    MAX_TARGET_PADDING = 15,
    MAX_LOOP_BYTES = 4 * CACHE_LINE_BYTES,
    MIN_TRIPS = 4,
};

typedef struct {
    uint64_t repeats;  // how often it is reached by a jump from itself or from further on
    uint32_t offset;
    uint32_t loop_end;  // after the commonest of those jumps
    uint64_t commonest;
} Head;

static void note_jump(Head *heads, uint32_t from, uint32_t end, uint32_t to, uint64_t count)
{
    if (to == NONE || heads[to].offset == 0 || heads[to].offset > heads[from].offset)
        return;
    heads[to].repeats += count;
    if (count > heads[to].commonest) {
        heads[to].commonest = count;
        heads[to].loop_end = end;
    }
}

static void align_node(Node *node, const Head *head, bool is_fallen_into)
{
    uint64_t entries = node->count - MIN(node->count, head->repeats);
    uint32_t size = head->loop_end - head->offset;
    if (head->repeats && head->repeats / MIN_TRIPS >= entries && size < MAX_LOOP_BYTES) {
        // If it takes more padding than the loop has bytes in its last line, the loop fits as it
        // is.
        node->alignment = CACHE_LINE_BYTES;
        node->max_padding =
            (uint8_t)MIN((size + CACHE_LINE_BYTES - 1) % CACHE_LINE_BYTES, MAX_LOOP_PADDING);
    } else if (!is_fallen_into) {
        // A jump to the last bytes of a line fetches little for its cycle.
        node->alignment = CACHE_LINE_BYTES;
        node->max_padding = MAX_TARGET_PADDING;
    }
}

void align_hot_code(Copy *copy, const Heat *heat)
{
    if (copy->counts->calls >= heat->hot_count)
        copy->alignment = FUNCTION_ALIGNMENT;
    Head *heads = xcalloc(copy->nodes.count, sizeof *heads);
    uint32_t offset = 1;
    VEC_EACH (index, &copy->order) {
        const Node *node = copy_node(copy, *index);
        heads[*index].offset = offset;
        offset += node_size(node);
        note_jump(heads, *index, offset, node->next, node->next_count);
        note_jump(heads, *index, offset, node->taken, node->taken_count);
    }
    const Node *previous = NULL;
    VEC_EACH (index, &copy->order) {
        Node *node = copy_node(copy, *index);
        bool is_fallen_into = !previous || previous->next == *index || previous->taken == *index;
        if (node->count >= heat->very_hot_count)
            align_node(node, &heads[*index], is_fallen_into);
        previous = node;
    }
    free(heads);
}
