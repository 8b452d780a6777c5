#include "text/json.h"
#include "pipeline/output/output.h"

#include <math.h>

static double rounded(double cycles)
{
    return round(cycles * 1000) / 1000;
}

static void write_cycles(Buffer *out, const char *key, double cycles)
{
    json_rounded(out, key, rounded(cycles), 6);
}

static void write_ports(Buffer *out, const Core *core, const PortLoad *load, bool idle_too)
{
    json_open(out, "ports", '{');
    for (size_t port = 0; port < MAX_PORTS; port++) {
        bool is_busy = rounded(load->cycles[port]) > 0;
        if (core->port_names[port] && (idle_too || is_busy))
            write_cycles(out, core->port_names[port], is_busy ? load->cycles[port] : 0);
    }
    json_close(out, '}');
}

static void write_cost(Buffer *out, const Core *core, const InsnCost *cost)
{
    json_count(out, "slots", cost->slots);
    json_count(out, "latency", cost->latency);
    json_flag(out, "critical", cost->is_critical);
    write_ports(out, core, &cost->ports, false);
    if (cost->loads)
        json_count(out, "load_latency", cost->load_latency);
    if (cost->store == NONE)
        return;
    json_open(out, "reads_store", '{');
    json_count(out, "instruction", cost->store);
    json_count(out, "iterations", cost->store_distance);
    json_flag(out, "stalls", cost->store_stalls);
    json_close(out, '}');
}

static void write_instructions(Buffer *out, const Study *study)
{
    json_break(out, 3);
    json_open(out, "instructions", '[');
    VEC_EACH (cost, &study->analysis.insns) {
        json_break(out, 4);
        json_open(out, NULL, '{');
        json_address(out, "address", cost->insn.address);
        json_text(out, "text", study->texts.items[cost - study->analysis.insns.items]);
        json_text(out, "unknown", cost->unknown);
        if (!isnan(study->analysis.cycles))
            write_cost(out, study->analysis.core, cost);
        json_close(out, '}');
    }
    json_close(out, ']');
}

static void write_limits(Buffer *out, const Analysis *analysis)
{
    json_break(out, 3);
    json_count(out, "slots", analysis->slots);
    json_open(out, "bounds", '{');
    for (Limit limit = LIMIT_CHAIN; limit <= LIMIT_FRONT_END; limit++)
        write_cycles(out, limit_key(limit), analysis->bounds[limit]);
    json_close(out, '}');
    write_ports(out, analysis->core, &analysis->ports, true);
    json_open(out, "busiest_ports", '[');
    for (PortSet left = analysis->busiest_ports; left; left &= left - 1)
        json_text(out, NULL, analysis->core->port_names[__builtin_ctz(left)]);
    json_close(out, ']');
}

static void write_chain(Buffer *out, const CriticalChain *chain)
{
    json_break(out, 3);
    json_open(out, "chain", '{');
    json_count(out, "latency", chain->latency);
    json_count(out, "iterations", chain->iterations);
    json_open(out, "links", '[');
    VEC_EACH (link, &chain->links) {
        json_open(out, NULL, '{');
        json_count(out, "instruction", link->step);
        json_count(out, "latency", link->latency);
        json_flag(out, "through_memory", link->through_memory);
        json_close(out, '}');
    }
    json_close(out, ']');
    json_close(out, '}');
}

static void write_timeline(Buffer *out, const Analysis *analysis)
{
    json_break(out, 3);
    json_open(out, "timeline", '[');
    for (size_t i = 0; i < analysis->timeline.count; i++) {
        const Passage *passage = &analysis->timeline.items[i];
        json_break(out, 4);
        json_open(out, NULL, '{');
        json_count(out, "iteration", i / analysis->insns.count);
        json_count(out, "instruction", i % analysis->insns.count);
        json_count(out, "issued", passage->issued);
        json_count(out, "started", passage->started);
        json_count(out, "finished", passage->finished);
        json_count(out, "retired", passage->retired);
        if (passage->loaded) {
            json_count(out, "load_started", passage->load_started);
            json_count(out, "loaded", passage->loaded);
        }
        json_close(out, '}');
    }
    json_close(out, ']');
}

static void write_context(Buffer *out, const Study *study)
{
    json_text(out, "function", study->function);
    json_text(out, "file", study->source ? study->source->file : NULL);
    json_maybe(out, "line", study->source ? study->source->line : NO_NUMBER);
    json_flag(out, "calls", study->analysis.calls);
    json_break(out, 3);
    JSON_LIST(out, "blocks", block, &study->blocks, json_address, *block);
    StringVec notes = pipeline_notes(study);
    json_texts(out, "notes", &notes);
    string_vec_free(&notes);
}

static void write_row(Buffer *out, const Study *study)
{
    const Analysis *analysis = &study->analysis;
    json_open_row(out);
    json_address(out, "address", study->address);
    write_cycles(out, "cycles", analysis->cycles);
    json_text(out, "bottleneck", limit_key(analysis->limit));
    write_context(out, study);
    write_instructions(out, study);
    if (!isnan(analysis->cycles)) {
        write_limits(out, analysis);
        write_chain(out, &analysis->chain);
        write_timeline(out, analysis);
    }
    json_close(out, '}');
}

void write_pipeline_json(Buffer *out, const Core *core, const Studies *studies)
{
    json_open_rows(out);
    VEC_EACH (study, studies)
        write_row(out, study);
    json_close_rows(out);
    json_break(out, 0);
    json_text(out, "cpu", core->name);
    json_end(out);
}
