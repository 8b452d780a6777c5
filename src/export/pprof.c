// pprof's profile.proto, in the Protocol Buffers wire format, compressed with gzip. Its IDs count
// from 1, so each is an index plus one.
#include "export/formats.h"
#include "text/text.h"

#define ZLIB_CONST
#include <zlib.h>

// Field numbers, by message.
enum {
    PROFILE_SAMPLE_TYPE = 1,
    PROFILE_SAMPLE = 2,
    PROFILE_MAPPING = 3,
    PROFILE_LOCATION = 4,
    PROFILE_FUNCTION = 5,
    PROFILE_STRING = 6,
    PROFILE_DURATION = 10,
    PROFILE_PERIOD_TYPE = 11,
    PROFILE_PERIOD = 12,
    TYPE_NAME = 1,
    TYPE_UNIT = 2,
    SAMPLE_LOCATIONS = 1,
    SAMPLE_VALUE = 2,
    SAMPLE_LABEL = 3,
    LABEL_KEY = 1,
    LABEL_TEXT = 2,
    MAPPING_ID = 1,
    MAPPING_LIMIT = 3,
    MAPPING_FILE = 5,
    MAPPING_BUILD_ID = 6,
    MAPPING_HAS_FUNCTIONS = 7,
    MAPPING_HAS_INLINES = 10,
    LOCATION_ID = 1,
    LOCATION_MAPPING = 2,
    LOCATION_ADDRESS = 3,
    LOCATION_LINE = 4,
    LINE_FUNCTION = 1,
    LINE_NUMBER = 2,
    FUNCTION_ID = 1,
    FUNCTION_NAME = 2,
    FUNCTION_SYMBOL = 3,
    FUNCTION_FILE = 4,
    FUNCTION_LINE = 5,
};

typedef struct {
    const Selection *selection;
    const Places *places;
    Buffer profile, message, part;
    uint64_t string_count;
    Map strings;    // by their address, which is enough: a repeat only takes room
    Map functions;  // by routine and file, since a line has no file of its own
    bool *is_used;  // by place
} Encoding;

static void put_number(Buffer *out, unsigned field, uint64_t value)
{
    buffer_uleb(out, field << 3);
    buffer_uleb(out, value);
}

// Empties `bytes`.
static void put_bytes(Buffer *out, unsigned field, Buffer *bytes)
{
    buffer_uleb(out, field << 3 | 2);
    buffer_uleb(out, bytes->count);
    buffer_bytes(out, bytes->items, bytes->count);
    bytes->count = 0;
}

// Strings must be UTF-8.
static uint64_t add_string(Encoding *encoding, const char *text)
{
    Buffer bytes = {0};
    write_printable(&bytes, text);
    put_bytes(&encoding->profile, PROFILE_STRING, &bytes);
    VEC_FREE(&bytes);
    return encoding->string_count++;
}

// `text` outlasts the encoding, or is NULL.
static uint64_t string_of(Encoding *encoding, const char *text)
{
    if (!text)
        return 0;
    uint64_t *index = map_at(&encoding->strings, (uintptr_t)text);
    if (!*index)
        *index = add_string(encoding, text);
    return *index;
}

static void put_type(Encoding *encoding, unsigned field, const char *name, const char *unit)
{
    put_number(&encoding->message, TYPE_NAME, string_of(encoding, name));
    put_number(&encoding->message, TYPE_UNIT, string_of(encoding, unit));
    put_bytes(&encoding->profile, field, &encoding->message);
}

static void put_header(Encoding *encoding)
{
    const Selection *selection = encoding->selection;
    const RecordedEvent *event = selection_event(selection);
    const char *name = event->is_time ? "cpu" : event->name;
    const char *unit = event->is_time ? "nanoseconds" : "count";
    add_string(encoding, "");
    put_type(encoding, PROFILE_SAMPLE_TYPE, "samples", "count");
    put_type(encoding, PROFILE_SAMPLE_TYPE, strcmp(name, "samples") == 0 ? "weight" : name, unit);
    put_type(encoding, PROFILE_PERIOD_TYPE, name, unit);
    put_number(&encoding->profile, PROFILE_PERIOD,
               selection->total.weight / selection->total.samples);
    put_number(&encoding->profile, PROFILE_DURATION, selection->last_time - selection->first_time);
}

static void put_label(Encoding *encoding, const char *key, const char *text)
{
    if (!*text)
        return;
    put_number(&encoding->part, LABEL_KEY, string_of(encoding, key));
    put_number(&encoding->part, LABEL_TEXT, string_of(encoding, text));
    put_bytes(&encoding->message, SAMPLE_LABEL, &encoding->part);
}

static void put_sample(Encoding *encoding, const StackCost *stack)
{
    const Recording *recording = encoding->selection->recording;
    for (uint32_t at = stack->stack; at != NONE; at = recording->stacks.items[at].caller) {
        uint32_t place = recording->stacks.items[at].frame;
        encoding->is_used[place] = true;
        buffer_uleb(&encoding->part, place + 1);
    }
    put_bytes(&encoding->message, SAMPLE_LOCATIONS, &encoding->part);
    put_number(&encoding->message, SAMPLE_VALUE, stack->cost.samples);
    put_number(&encoding->message, SAMPLE_VALUE, stack->cost.weight);
    const RecordedThread *thread = &recording->threads.items[stack->thread];
    if (recording->is_wall)
        put_label(encoding, "state", state_names[stack->state]);
    put_label(encoding, "thread", thread->name);
    put_label(encoding, "process", recording->processes.items[thread->process].name);
    put_bytes(&encoding->profile, PROFILE_SAMPLE, &encoding->message);
}

static uint64_t function_of(Encoding *encoding, const SourceFrame *frame)
{
    uint64_t *id = map_at(&encoding->functions, (uint64_t)frame->routine << 32 | frame->file);
    if (*id)
        return *id;
    *id = encoding->functions.count;
    const Routine *routine = &encoding->places->routines.items[frame->routine];
    Buffer function = {0};
    put_number(&function, FUNCTION_ID, *id);
    put_number(&function, FUNCTION_NAME, string_of(encoding, routine->name));
    put_number(&function, FUNCTION_SYMBOL, string_of(encoding, routine->symbol));
    put_number(&function, FUNCTION_FILE,
               string_of(encoding, places_file(encoding->places, frame->file)));
    put_number(&function, FUNCTION_LINE, frame->file == routine->file ? routine->line : 0);
    put_bytes(&encoding->profile, PROFILE_FUNCTION, &function);
    VEC_FREE(&function);
    return *id;
}

static void put_location(Encoding *encoding, uint32_t index)
{
    const CodePlace *place = &encoding->places->places.items[index];
    put_number(&encoding->message, LOCATION_ID, index + 1);
    put_number(&encoding->message, LOCATION_MAPPING, place->module + 1);
    put_number(&encoding->message, LOCATION_ADDRESS, place->address);
    for (uint32_t level = place->frame_count; level-- > 0;) {
        const SourceFrame *frame = &place_frames(encoding->places, place)[level];
        put_number(&encoding->part, LINE_FUNCTION, function_of(encoding, frame));
        put_number(&encoding->part, LINE_NUMBER, frame->line);
        put_bytes(&encoding->message, LOCATION_LINE, &encoding->part);
    }
    put_bytes(&encoding->profile, PROFILE_LOCATION, &encoding->message);
}

// The flags tell pprof that all is named already, so it does not look for the files.
static void put_mapping(Encoding *encoding, uint32_t index, uint64_t limit)
{
    const RecordedModule *module = &encoding->selection->recording->modules.items[index];
    const HoneModule *code = encoding->places->modules.items[index].code;
    put_number(&encoding->message, MAPPING_ID, index + 1);
    put_number(&encoding->message, MAPPING_LIMIT, limit);
    put_number(&encoding->message, MAPPING_FILE, string_of(encoding, module->path));
    put_number(&encoding->message, MAPPING_BUILD_ID,
               string_of(encoding, code ? hone_module_build_id(code) : NULL));
    for (unsigned flag = MAPPING_HAS_FUNCTIONS; flag <= MAPPING_HAS_INLINES; flag++)
        put_number(&encoding->message, flag, true);
    put_bytes(&encoding->profile, PROFILE_MAPPING, &encoding->message);
}

static void put_code(Encoding *encoding)
{
    const Places *places = encoding->places;
    uint64_t *limits = xcalloc(places->modules.count, sizeof *limits);
    for (uint32_t i = 0; i < places->places.count; i++) {
        const CodePlace *place = &places->places.items[i];
        if (!encoding->is_used[i])
            continue;
        put_location(encoding, i);
        limits[place->module] = MAX(limits[place->module], count_add(place->address, 1));
    }
    for (uint32_t i = 0; i < places->modules.count; i++)
        if (limits[i])
            put_mapping(encoding, i, limits[i]);
    free(limits);
}

static Error *gzip(const Buffer *bytes, Buffer *out)
{
    enum {
        WITH_GZIP_HEADER = 16,
        MEMORY_LEVEL = 8
    };
    z_stream stream = {.next_in = bytes->items, .avail_in = (uInt)bytes->count};
    if (bytes->count > INT32_MAX)
        return error_new("the stacks come to more than the 2 GB that pprof can read; choose fewer "
                         "with --from and --to");
    if (deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, MAX_WBITS + WITH_GZIP_HEADER, MEMORY_LEVEL,
                     Z_DEFAULT_STRATEGY) != Z_OK)
        return error_new("cannot compress: out of memory");
    stream.avail_out = (uInt)deflateBound(&stream, bytes->count);
    VEC_RESERVE(out, out->count + stream.avail_out);
    stream.next_out = out->items + out->count;
    int status = deflate(&stream, Z_FINISH);
    out->count += stream.total_out;
    deflateEnd(&stream);
    return status == Z_STREAM_END ? NULL : error_new("cannot compress: zlib gave %d", status);
}

Error *export_pprof(const Selection *selection, Places *places, Buffer *out)
{
    Encoding encoding = {selection, places, .is_used = xcalloc(places->places.count, sizeof(bool))};
    put_header(&encoding);
    VEC_EACH (stack, &selection->stacks)
        put_sample(&encoding, stack);
    put_code(&encoding);
    Error *error = gzip(&encoding.profile, out);
    VEC_FREE(&encoding.profile);
    VEC_FREE(&encoding.message);
    VEC_FREE(&encoding.part);
    map_deinit(&encoding.strings);
    map_deinit(&encoding.functions);
    free(encoding.is_used);
    return error;
}
