// The merged profile: the counts of the functions that ran, compressed. docs/formats.md gives the
// encoding.
#include "os/new_file.h"
#include "profile/file.h"
#include "profile/plan.h"

#include <zlib.h>

enum {
    MAX_DEFLATE_RATIO = 1032
};
#define MAX_BODY_BYTES ((uint64_t)1 << 31)

static void encode_function(Buffer *out, const FunctionCounts *function)
{
    buffer_uleb(out, function->address);
    buffer_string(out, function->symbol ? function->symbol : "");
    buffer_uleb(out, function->calls);
    buffer_uleb(out, function->blocks.count);
    uint64_t end = function->address;
    VEC_EACH (block, &function->blocks) {
        buffer_sleb(out, (int64_t)(block->address - end));
        buffer_uleb(out, block->size);
        buffer_uint(out, block->hash, sizeof block->hash);
        buffer_uleb(out, block->count);
        end = block->address + block->size;
    }
    buffer_uleb(out, function->edges.count);
    uint64_t last = function->address;
    VEC_EACH (edge, &function->edges) {
        buffer_sleb(out, (int64_t)(edge->from - last));
        buffer_sleb(out, (int64_t)(edge->to - edge->from));
        buffer_uleb(out, edge->count);
        last = edge->from;
    }
    buffer_uleb(out, function->targets.count);
    VEC_EACH (target, &function->targets) {
        buffer_sleb(out, (int64_t)(target->site - function->address));
        buffer_uleb(out, target->target);
        buffer_uleb(out, target->count);
    }
}

static bool deflate_onto(Buffer *out, const Buffer *plain)
{
    buffer_uleb(out, plain->count);
    uLongf size = compressBound(plain->count);
    VEC_RESERVE(out, out->count + size);
    if (plain->count > MAX_BODY_BYTES ||
        compress(out->items + out->count, &size, plain->items, plain->count) != Z_OK)
        return false;
    out->count += size;
    return true;
}

static Error *write_body(const char *path, const Profile *profile, const Buffer *body)
{
    ProfileHeader header = {.flags = PROFILE_MERGED | (profile->exact ? PROFILE_EXACT : 0) |
                                     (profile->sampled ? PROFILE_SAMPLED : 0)};
    memcpy(header.binary_hash, profile->binary_hash.bytes, sizeof header.binary_hash);
    profile_header_seal(&header, body);
    Buffer file = {0};
    buffer_bytes(&file, &header, sizeof header);
    buffer_bytes(&file, body->items, body->count);
    Error *error =
        file_write(path, FILE_MERGED_PROFILE, file.items, file.count, file_default_mode());
    VEC_FREE(&file);
    return error;
}

Error *profile_write(const char *path, const Profile *profile)
{
    Buffer plain = {0};
    Buffer body = {0};
    buffer_string(&plain, profile->binary_path ? profile->binary_path : "");
    VEC_EACH (function, &profile->functions)
        encode_function(&plain, function);
    Error *error = deflate_onto(&body, &plain)
                       ? write_body(path, profile, &body)
                       : error_new("%s: the profile is too large to write", path);
    VEC_FREE(&plain);
    VEC_FREE(&body);
    return error;
}

static FunctionCounts decode_function(Cursor *in)
{
    FunctionCounts function = {.address = cursor_uleb(in)};
    const char *symbol = cursor_string(in);
    function.symbol = symbol[0] ? xstrdup(symbol) : NULL;
    function.calls = cursor_uleb(in);
    uint64_t end = function.address;
    for (uint64_t left = cursor_uleb(in); left > 0 && !in->failed; left--) {
        BlockCount block = {.address = end + (uint64_t)cursor_sleb(in)};
        block.size = (uint32_t)cursor_uleb(in);
        block.hash = (uint32_t)cursor_uint(in, sizeof block.hash);
        block.count = cursor_uleb(in);
        end = block.address + block.size;
        VEC_PUSH(&function.blocks, block);
    }
    EdgeCount edge = {.from = function.address};
    for (uint64_t left = cursor_uleb(in); left > 0 && !in->failed; left--) {
        edge.from += (uint64_t)cursor_sleb(in);
        edge.to = edge.from + (uint64_t)cursor_sleb(in);
        edge.count = cursor_uleb(in);
        VEC_PUSH(&function.edges, edge);
    }
    for (uint64_t left = cursor_uleb(in); left > 0 && !in->failed; left--) {
        TargetCount target = {.site = function.address + (uint64_t)cursor_sleb(in)};
        target.target = cursor_uleb(in);
        target.count = cursor_uleb(in);
        VEC_PUSH(&function.targets, target);
    }
    function_counts_normalize(&function);
    return function;
}

static bool decode_body(Cursor in, Profile *profile)
{
    profile->binary_path = xstrdup(cursor_string(&in));
    uint64_t last = 0;
    while (!in.failed && cursor_left(&in)) {
        VEC_PUSH(&profile->functions, decode_function(&in));
        in.failed |= profile->functions.count > 1 && VEC_LAST(&profile->functions).address <= last;
        last = VEC_LAST(&profile->functions).address;
    }
    return !in.failed;
}

bool decode_merged_profile(const ProfileFile *file, Profile *profile)
{
    Cursor in = file->plan;
    uLongf size = cursor_uleb(&in);
    if (in.failed || size > MAX_BODY_BYTES || size / MAX_DEFLATE_RATIO > cursor_left(&in))
        return false;
    uint8_t *plain = xcalloc(size + 1, 1);
    bool intact = uncompress(plain, &size, in.data + in.at, cursor_left(&in)) == Z_OK &&
                  decode_body(cursor_over(plain, size, 0), profile);
    free(plain);
    return intact;
}
