// The input is a profile. A hash guards its plan, and a merged one is compressed, so besides being
// read as it is, it is taken as a bare plan and as a bare body, and wrapped in a valid file.
#include "base/random.h"
#include "profile/file.h"
#include "profile/plan.h"
#include "target.h"

#include <zlib.h>

static void read_profile(const uint8_t *data, size_t size)
{
    Profile profile;
    Error *error = profile_parse("input", data, size, &profile);
    if (!error) {
        Profile sum = {0};
        profile_add(&sum, &profile);
        profile_scale(&profile, 2.5);
        profile_add(&sum, &profile);
        profile_deinit(&sum);
    }
    error_destroy(error);
    profile_deinit(&profile);
}

static void read_sealed(ProfileHeader header, const Buffer *plan)
{
    profile_header_seal(&header, plan);
    bool is_live = !(header.flags & PROFILE_MERGED);
    size_t counts = is_live ? counts_file_offset(&header) : sizeof header + plan->count;
    size_t size = counts + (is_live ? counts_size(&header) : 0);
    uint8_t *file = xcalloc(size, 1);
    memcpy(file, &header, sizeof header);
    memcpy(file + sizeof header, plan->items, plan->count);
    Random random = {plan->count};
    for (size_t at = counts; at < size; at += 8 * (1 + random_below(&random, 8)))
        memcpy(file + at, &(uint64_t){random_next(&random) >> random_below(&random, 64)}, 8);
    read_profile(file, size);
    free(file);
}

static void read_as_body(const uint8_t *data, size_t size)
{
    Buffer packed = {0};
    buffer_uleb(&packed, size);
    uLongf room = compressBound(size);
    VEC_RESERVE(&packed, packed.count + room);
    if (compress2(packed.items + packed.count, &room, data, size, Z_NO_COMPRESSION) != Z_OK)
        abort();
    packed.count += room;
    read_sealed((ProfileHeader){.flags = PROFILE_MERGED}, &packed);
    VEC_FREE(&packed);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    read_profile(data, size);
    const Buffer bare = {(uint8_t *)data, size, size};
    read_sealed((ProfileHeader){.counter_count = 400, .site_count = 16, .shards = 1}, &bare);
    read_sealed((ProfileHeader){.flags = PROFILE_MERGED}, &bare);
    read_as_body(data, size);
    return 0;
}
