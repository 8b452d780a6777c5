// Finds the program's own call site above an allocation or a futex, by the frames that the
// collector has told of. Where that is not enough, the record has words in place of text, for the
// collector to go on from: the last site that was reached, then each place on the stack above it
// with its index.
#include "../system.h"
#include "preload.h"

enum {
    MAX_FRAMES = 32,
    SCANNED_WORDS = 512,
    MAX_WORDS = MAX_RECORD_TEXT / sizeof(uint64_t),
    UNKNOWN = DEAD_END + 1,
};

static uint32_t frame_words(uint64_t place)
{
    uint64_t entry =
        __atomic_load_n(&preload_link.session->climbs[climb_slot(place)], __ATOMIC_RELAXED);
    return (entry & ~CLIMB_BITS) == place && entry ? (entry & CLIMB_BITS) >> CLIMB_SHIFT : UNKNOWN;
}

// A coroutine's stack may end with any page. This call reads its second argument before it refuses
// the first, so it tells whether there is one more.
static bool is_readable(const uint64_t *word, const uint64_t *known)
{
    return !(((uint64_t)word ^ (uint64_t)known) >> PAGE_SHIFT) ||
           SYSTEM_CALL(rt_sigprocmask, -1, word, 0, sizeof *word) == -EINVAL;
}

// `frame` points at a return address. Returns how many of `words` it has filled.
static uint32_t scan(const uint64_t *frame, uint32_t least, uint64_t *words, uint32_t room)
{
    uint32_t count = 0;
    for (uint64_t i = least; i < least + SCANNED_WORDS && i < DEAD_END && count < room; i++) {
        if (!is_readable(frame + i, i > least ? frame + i - 1 : frame))
            break;
        uint64_t place = place_if_code(((const volatile uint64_t *)frame)[i]);
        if (place & PLACE_BIT && !(place & CLIMB_BITS))
            words[count++] = place | i << CLIMB_SHIFT;
    }
    return count;
}

static Record *begin_unsure(uint32_t kind, LibraryCall call, Arguments arguments, uint64_t place,
                            const uint64_t *frame)
{
    uint64_t words[MAX_WORDS];
    uint32_t size = frame_words(place);
    words[0] = place;
    uint32_t count = 1 + scan(frame, size < DEAD_END ? size : 0, words + 1, MAX_WORDS - 1);
    if (count % 2)
        words[count++] = 0;
    Record *record = begin_with_words(kind, call, arguments, count);
    // The compiler must not make this a call to memcpy, which may be traced.
    for (uint32_t i = 0; record && i < count; i++)
        ((volatile uint64_t *)((Arguments *)(record + 1) + 1))[i] = words[i];
    return record;
}

Record *begin_at_own_site(uint32_t kind, LibraryCall call, Arguments arguments, uint64_t stack)
{
    const uint64_t *frame = (const uint64_t *)stack;
    uint64_t place = arguments.site = place_of(*frame);
    uint32_t size = frame_words(place);
    for (int frames = 0; size && size < DEAD_END && frames < MAX_FRAMES; frames++) {
        uint64_t outer = is_readable(frame + size, frame) ? place_of(frame[size]) : 0;
        uint32_t next = outer & PLACE_BIT ? frame_words(outer) : DEAD_END;
        if (next != UNKNOWN) {
            frame += size;
            place = outer;
        }
        size = next;
    }
    if (size == UNKNOWN && place & PLACE_BIT)
        return begin_unsure(kind, call, arguments, place, frame);
    arguments.site = size ? arguments.site : place;
    return begin_with_words(kind, call, arguments, 0);
}
