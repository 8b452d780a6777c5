// From addresses to lines and back.
#include "api/error.h"
#include "inspect/inspection.h"
#include "text/json.h"
#include "text/matcher.h"

#include <inttypes.h>

void write_place(Buffer *out, const HoneSource *place, bool with_column)
{
    write_printable(out, place->file);
    buffer_format(out, ":%" PRIu32, place->line);
    if (with_column && place->column)
        buffer_format(out, ":%" PRIu32, place->column);
}

void write_place_members(Buffer *out, const HoneSource *place)
{
    json_text(out, "file", place ? place->file : NULL);
    json_maybe(out, "line", place ? place->line : NO_NUMBER);
}

const HoneSource *place_at(const HoneCfg *cfg, HoneFileAddress address)
{
    const HoneSource *place = NULL;
    succeeded(hone_source_at(hone_function_module(hone_cfg_function(cfg)), address, &place));
    return place;
}

static const char *reason_key(HoneErrorCode code)
{
    switch (code) {
    case HONE_OUTSIDE_MODULE:
        return "outside-module";
    case HONE_BAD_DEBUG_INFO:
        return "bad-debug-info";
    case HONE_BAD_ARGUMENT:
        return "not-an-address";
    default:
        return "no-line";
    }
}

// Ends an answer, and releases the error.
static void write_reason(Buffer *out, const HoneModule *module, HoneError *error, bool as_json)
{
    const char *message = hone_error_message(error);
    size_t prefix = strlen(hone_module_path(module));
    if (strncmp(message, hone_module_path(module), prefix) == 0 && message[prefix] == ':')
        message += prefix + strlen(": ");
    if (as_json) {
        json_text(out, "reason", error ? reason_key(hone_error_code(error)) : NULL);
        if (error)
            json_text(out, "detail", message);
    } else if (error) {
        buffer_format(out, "  ??  ");
        write_printable(out, message);
        buffer_format(out, "\n");
    }
    hone_error_free(error);
}

static void write_frame_members(Buffer *out, const HoneSource *place)
{
    write_place_members(out, place);
    json_maybe(out, "column", place && place->column ? place->column : NO_NUMBER);
    json_text(out, "function", place ? place->function : NULL);
}

static void write_stack_json(Buffer *out, const HoneFileAddress *address, const HoneSource *place)
{
    if (address)
        json_address(out, "address", address->value);
    else
        json_text(out, "address", NULL);
    write_frame_members(out, place);
    json_open(out, "inlined_into", '[');
    for (const HoneSource *call = place ? place->inlined_into : NULL; call;
         call = call->inlined_into) {
        json_open(out, NULL, '{');
        write_frame_members(out, call);
        json_close(out, '}');
    }
    json_close(out, ']');
}

static void write_ranges_json(Buffer *out, const HoneRange *ranges, size_t count)
{
    json_open(out, "ranges", '[');
    for (size_t i = 0; i < count; i++) {
        json_open(out, NULL, '{');
        json_address(out, "start", ranges[i].start.value);
        json_address(out, "end", ranges[i].end.value);
        json_close(out, '}');
    }
    json_close(out, ']');
}

static void write_stack_text(Buffer *out, uint64_t address, const HoneSource *place)
{
    buffer_format(out, "0x%" PRIx64, address);
    for (const HoneSource *frame = place; frame; frame = frame->inlined_into) {
        buffer_format(out, "%s", frame == place ? "  " : "    inlined at ");
        write_place(out, frame, true);
        buffer_format(out, "  ");
        write_printable(out, frame->function ? frame->function : "??");
        VEC_PUSH(out, '\n');
    }
}

static void answer_address(Buffer *out, const HoneModule *module, HoneFileAddress address,
                           bool as_json)
{
    const HoneSource *place = NULL;
    HoneError *error = hone_source_at(module, address, &place);
    if (as_json)
        write_stack_json(out, &address, place);
    else
        write_stack_text(out, address.value, place);
    write_reason(out, module, error, as_json);
}

static void answer_line(Buffer *out, const HoneModule *module, const HoneSource *place,
                        bool as_json)
{
    HoneRange *ranges = NULL;
    size_t count = 0;
    HoneError *error = hone_find_line(module, place->file, place->line, &ranges, &count);
    if (as_json) {
        write_place_members(out, place);
        write_ranges_json(out, ranges, count);
    } else {
        write_place(out, place, false);
        for (size_t i = 0; i < count; i++)
            buffer_format(out, "  0x%" PRIx64 "-0x%" PRIx64, ranges[i].start.value,
                          ranges[i].end.value);
        buffer_fill(out, '\n', !error);
    }
    write_reason(out, module, error, as_json);
    free(ranges);
}

bool write_line_answer(Buffer *out, const HoneModule *module, const char *question, bool as_json)
{
    HoneFileAddress address;
    if (parse_hex(question, &address.value)) {
        answer_address(out, module, address, as_json);
        return true;
    }
    const char *colon = strrchr(question, ':');
    size_t digits = colon ? strspn(colon + 1, "0123456789") : 0;
    if (digits > 0 && digits < 10 && !colon[1 + digits] && colon > question) {
        char *file = xformat("%.*s", (int)(colon - question), question);
        answer_line(out, module,
                    &(HoneSource){file, .line = (uint32_t)strtoul(colon + 1, NULL, 10)}, as_json);
        free(file);
        return true;
    }
    if (as_json)
        write_stack_json(out, NULL, NULL);
    else
        write_printable(out, question);
    write_reason(out, module, api_error(HONE_BAD_ARGUMENT, "not an address in hex, or a FILE:LINE"),
                 as_json);
    return false;
}
