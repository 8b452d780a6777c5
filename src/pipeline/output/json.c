#include "pipeline/output/output.h"
#include "text/text.h"

#include <inttypes.h>
#include <math.h>

static const char *comma(size_t index)
{
    return index ? ", " : "";
}

static const char *truth(bool value)
{
    return value ? "true" : "false";
}

static void write_text_member(Buffer *out, const char *key, const char *text)
{
    buffer_format(out, ", \"%s\": ", key);
    write_json_string(out, text);
}

static double rounded(double cycles)
{
    return round(cycles * 1000) / 1000;
}

static void write_ports(Buffer *out, const Core *core, const PortLoad *load, bool idle_too)
{
    buffer_format(out, ", \"ports\": {");
    for (size_t port = 0, count = 0; port < MAX_PORTS; port++) {
        double cycles = rounded(load->cycles[port]);
        if (core->port_names[port] && (idle_too || cycles > 0))
            buffer_format(out, "%s\"%s\": %g", comma(count++), core->port_names[port],
                          cycles > 0 ? cycles : 0);
    }
    VEC_PUSH(out, '}');
}

static void write_instruction(Buffer *out, const Study *study, size_t index)
{
    const InsnCost *cost = &study->analysis.insns.items[index];
    buffer_format(out, "{\"address\": \"0x%" PRIx64 "\"", cost->insn.address);
    write_text_member(out, "text", study->texts.items[index]);
    write_text_member(out, "unknown", cost->unknown);
    if (!isnan(study->analysis.cycles)) {
        buffer_format(out, ", \"slots\": %u, \"latency\": %u, \"critical\": %s", cost->slots,
                      cost->latency, truth(cost->is_critical));
        write_ports(out, study->analysis.core, &cost->ports, false);
        if (cost->loads)
            buffer_format(out, ", \"load_latency\": %u", cost->load_latency);
        if (cost->store != NONE)
            buffer_format(out,
                          ", \"reads_store\": {\"instruction\": %" PRIu32
                          ", \"iterations\": %" PRIu32 ", \"stalls\": %s}",
                          cost->store, cost->store_distance, truth(cost->store_stalls));
    }
    VEC_PUSH(out, '}');
}

static void write_limits(Buffer *out, const Analysis *analysis)
{
    buffer_format(out, ",\n   \"slots\": %u, \"bounds\": {", analysis->slots);
    for (Limit limit = LIMIT_CHAIN; limit <= LIMIT_FRONT_END; limit++)
        buffer_format(out, "%s\"%s\": %g", comma(limit - LIMIT_CHAIN), limit_key(limit),
                      rounded(analysis->bounds[limit]));
    VEC_PUSH(out, '}');
    write_ports(out, analysis->core, &analysis->ports, true);
    buffer_format(out, ", \"busiest_ports\": [");
    for (PortSet left = analysis->busiest_ports; left; left &= left - 1)
        buffer_format(out, "%s\"%s\"", comma(left != analysis->busiest_ports),
                      analysis->core->port_names[__builtin_ctz(left)]);
    VEC_PUSH(out, ']');
}

static void write_chain(Buffer *out, const CriticalChain *chain)
{
    buffer_format(out,
                  ",\n   \"chain\": {\"latency\": %" PRIu32 ", \"iterations\": %" PRIu32
                  ", \"links\": [",
                  chain->latency, chain->iterations);
    VEC_EACH (link, &chain->links)
        buffer_format(out,
                      "%s{\"instruction\": %" PRIu32 ", \"latency\": %" PRIu32
                      ", \"through_memory\": %s}",
                      comma(link != chain->links.items), link->step, link->latency,
                      truth(link->through_memory));
    buffer_format(out, "]}");
}

static void write_timeline(Buffer *out, const Analysis *analysis)
{
    buffer_format(out, ",\n   \"timeline\": [");
    for (size_t i = 0; i < analysis->timeline.count; i++) {
        const Passage *passage = &analysis->timeline.items[i];
        buffer_format(out,
                      "%s\n    {\"iteration\": %zu, \"instruction\": %zu, \"issued\": %" PRIu32
                      ", \"started\": %" PRIu32 ", \"finished\": %" PRIu32
                      ", \"retired\": %" PRIu32,
                      i ? "," : "", i / analysis->insns.count, i % analysis->insns.count,
                      passage->issued, passage->started, passage->finished, passage->retired);
        if (passage->loaded)
            buffer_format(out, ", \"load_started\": %" PRIu32 ", \"loaded\": %" PRIu32,
                          passage->load_started, passage->loaded);
        VEC_PUSH(out, '}');
    }
    VEC_PUSH(out, ']');
}

static void write_context(Buffer *out, const Study *study)
{
    write_text_member(out, "function", study->function);
    write_text_member(out, "file", study->source ? study->source->file : NULL);
    if (study->source)
        buffer_format(out, ", \"line\": %" PRIu32, study->source->line);
    else
        buffer_format(out, ", \"line\": null");
    buffer_format(out, ", \"calls\": %s,\n   \"blocks\": [", truth(study->analysis.calls));
    for (size_t i = 0; i < study->blocks.count; i++)
        buffer_format(out, "%s\"0x%" PRIx64 "\"", comma(i), study->blocks.items[i]);
    buffer_format(out, "], \"notes\": [");
    StringVec notes = pipeline_notes(study);
    for (size_t i = 0; i < notes.count; i++) {
        buffer_format(out, "%s", comma(i));
        write_json_string(out, notes.items[i]);
    }
    string_vec_free(&notes);
    VEC_PUSH(out, ']');
}

void write_pipeline_row(Buffer *out, const Study *study)
{
    const Analysis *analysis = &study->analysis;
    bool known = !isnan(analysis->cycles);
    buffer_format(out, "{\"address\": \"0x%" PRIx64 "\", \"cycles\": ", study->address);
    if (known)
        buffer_format(out, "%g", rounded(analysis->cycles));
    else
        buffer_format(out, "null");
    write_text_member(out, "bottleneck", limit_key(analysis->limit));
    write_context(out, study);
    buffer_format(out, ",\n   \"instructions\": [");
    for (size_t i = 0; i < analysis->insns.count; i++) {
        buffer_format(out, "%s\n    ", i ? "," : "");
        write_instruction(out, study, i);
    }
    VEC_PUSH(out, ']');
    if (known) {
        write_limits(out, analysis);
        write_chain(out, &analysis->chain);
        write_timeline(out, analysis);
    }
    VEC_PUSH(out, '}');
}
