// A function's graph as text, as JSON and for Graphviz.
#include "api/error.h"
#include "inspect/inspection.h"
#include "os/file.h"
#include "text/json.h"

#include <inttypes.h>

static const char *const edge_kinds[] = {
    [HONE_EDGE_NEXT] = "next",           [HONE_EDGE_TAKEN] = "taken",
    [HONE_EDGE_JUMP] = "jump",           [HONE_EDGE_INDIRECT] = "indirect",
    [HONE_EDGE_EXCEPTION] = "exception",
};

static uint64_t address_of(const HoneBlock *block)
{
    return hone_block_range(block).start.value;
}

static uint64_t size_of(const HoneBlock *block)
{
    return hone_block_range(block).end.value - address_of(block);
}

static bool is_back_edge(const HoneEdge *edge)
{
    const HoneLoop *loop = hone_block_loop(edge->to);
    const HoneEdge *each;
    for (size_t i = 0; loop && (each = hone_loop_back_edge(loop, i)); i++)
        if (each == edge)
            return true;
    return false;
}

// In the function itself, and not in what was inlined there.
static const HoneSource *own_place(const HoneCfg *cfg, const HoneBlock *block)
{
    const HoneSource *place = place_at(cfg, hone_block_range(block).start);
    while (place && place->inlined_into)
        place = place->inlined_into;
    return place;
}

static void write_successors(Buffer *out, const HoneBlock *block, const FunctionCounts *counts)
{
    const HoneEdge *edge;
    size_t i = 0;
    for (; (edge = hone_block_successor(block, i)); i++) {
        buffer_format(out, "%s0x%" PRIx64 " %s%s", i ? ", " : "", address_of(edge->to),
                      edge_kinds[edge->kind], is_back_edge(edge) ? " back" : "");
        if (counts && count_of_edge(counts, edge) != NO_NUMBER) {
            buffer_format(out, " (");
            write_count(out, count_of_edge(counts, edge));
            buffer_format(out, ")");
        }
    }
    HoneFlow flow = last_instruction(block)->flow;
    if (i == 0)
        buffer_format(out, "%s",
                      flow == HONE_FLOW_RETURN                           ? "returns"
                      : flow == HONE_FLOW_CALL || flow == HONE_FLOW_STOP ? "does not return"
                                                                         : "leaves the function");
}

static void put_block(Table *table, const HoneCfg *cfg, const HoneBlock *block,
                      const Profile *profile)
{
    const FunctionCounts *counts = counts_of_function(profile, hone_cfg_function(cfg));
    const HoneLoop *loop = hone_block_loop(block);
    const HoneSource *place = own_place(cfg, block);
    char *line = place ? xformat("%s:%" PRIu32, path_name(place->file), place->line) : NULL;
    Buffer successors = {0};
    write_successors(&successors, block, counts);
    table_put(table, NULL, "block", CELL_ADDRESS, (Cell){.number = address_of(block)});
    table_put(table, NULL, "size", CELL_COUNT, (Cell){.number = size_of(block)});
    table_put(table, NULL, "depth", CELL_COUNT, (Cell){.number = loop ? hone_loop_depth(loop) : 0});
    if (profile)
        table_put(table, NULL, "count", CELL_COUNT,
                  (Cell){.number = count_of_block(counts, block)});
    table_put_text(table, NULL, "line", line);
    table_put_text(table, NULL, "successors", buffer_text(&successors));
    table_end_row(table);
    VEC_FREE(&successors);
    free(line);
}

void write_cfg_text(Buffer *out, const HoneCfg *cfg, const Profile *profile)
{
    const HoneFunction *function = hone_cfg_function(cfg);
    write_printable(out, hone_function_name(function));
    buffer_format(out, ", entered at 0x%" PRIx64 "\n", hone_function_address(function).value);
    Table table = {0};
    for (size_t i = 0; i < hone_cfg_block_count(cfg); i++)
        put_block(&table, cfg, hone_cfg_block(cfg, i), profile);
    table_write_text(&table, out);
    table_deinit(&table);
}

static void write_block_json(Buffer *out, const HoneCfg *cfg, const HoneBlock *block,
                             const Profile *profile)
{
    const FunctionCounts *counts = counts_of_function(profile, hone_cfg_function(cfg));
    const HoneLoop *loop = hone_block_loop(block);
    json_open_row(out);
    json_address(out, "address", address_of(block));
    json_count(out, "size", size_of(block));
    json_count(out, "depth", loop ? hone_loop_depth(loop) : 0);
    if (loop)
        json_address(out, "loop", address_of(hone_loop_entry(loop, 0)));
    else
        json_text(out, "loop", NULL);
    write_place_members(out, own_place(cfg, block));
    if (profile)
        json_maybe(out, "count", count_of_block(counts, block));
    json_open(out, "successors", '[');
    const HoneEdge *edge;
    for (size_t i = 0; (edge = hone_block_successor(block, i)); i++) {
        json_open(out, NULL, '{');
        json_address(out, "address", address_of(edge->to));
        json_text(out, "kind", edge_kinds[edge->kind]);
        json_flag(out, "back", is_back_edge(edge));
        if (profile)
            json_maybe(out, "count", count_of_edge(counts, edge));
        json_close(out, '}');
    }
    json_close(out, ']');
    json_close(out, '}');
}

void write_cfg_json(Buffer *out, const HoneCfg *cfg, const Profile *profile)
{
    json_open_rows(out);
    for (size_t i = 0; i < hone_cfg_block_count(cfg); i++)
        write_block_json(out, cfg, hone_cfg_block(cfg, i), profile);
    json_close_rows(out);
    json_text(out, "function", hone_function_name(hone_cfg_function(cfg)));
    json_address(out, "address", hone_function_address(hone_cfg_function(cfg)).value);
    json_flag(out, "complete", hone_cfg_is_complete(cfg));
    json_end(out);
}

// Moves a line of printable text into a quoted label. Graphviz reads entities there too.
static void add_label_line(Buffer *out, Buffer *line)
{
    VEC_EACH (byte, line) {
        if (*byte == '"' || *byte == '\\')
            VEC_PUSH(out, '\\');
        VEC_PUSH(out, *byte);
        if (*byte == '&')
            buffer_format(out, "amp;");
    }
    // A backslash before a newline is ignored, and keeps Graphviz's tokens short.
    buffer_format(out, "\\l\\\n");
    line->count = 0;
}

typedef struct {
    Buffer *out;
    const HoneCfg *cfg;
    const Profile *profile;
    const FunctionCounts *counts;
    HoneSyntax syntax;
    Buffer line;
} Drawing;

static void draw_block(Drawing *drawing, const HoneBlock *block)
{
    Buffer *line = &drawing->line;
    bool is_entry =
        address_of(block) == hone_function_address(hone_cfg_function(drawing->cfg)).value;
    buffer_format(drawing->out, "\"0x%" PRIx64 "\" [%slabel=\"", address_of(block),
                  is_entry ? "penwidth=2, " : "");
    buffer_format(line, "0x%" PRIx64, address_of(block));
    const HoneSource *place = own_place(drawing->cfg, block);
    if (place) {
        buffer_format(line, "  ");
        write_place(line, &(HoneSource){path_name(place->file), .line = place->line}, false);
    }
    if (drawing->profile) {
        buffer_format(line, "  count ");
        write_count(line, count_of_block(drawing->counts, block));
    }
    add_label_line(drawing->out, line);
    const HoneInstruction *instruction;
    for (size_t i = 0; (instruction = hone_block_instruction(block, i)); i++) {
        buffer_format(line, "  ");
        write_instruction(line, drawing->cfg, instruction, drawing->syntax);
        add_label_line(drawing->out, line);
    }
    buffer_format(drawing->out, "\"];\n");
}

static void open_cluster(Drawing *drawing, const HoneLoop *loop)
{
    buffer_format(drawing->out, "subgraph cluster_%zu {\ncolor=gray; label=\"",
                  hone_loop_index(loop));
    buffer_format(&drawing->line, "%sloop", hone_loop_entry(loop, 1) ? "irreducible " : "");
    const HoneSource *place = NULL;
    if (succeeded(hone_loop_source(loop, &place))) {
        buffer_format(&drawing->line, " at ");
        write_place(&drawing->line, &(HoneSource){path_name(place->file), .line = place->line},
                    false);
    }
    add_label_line(drawing->out, &drawing->line);
    buffer_format(drawing->out, "\";\n");
}

static void draw_loops(Drawing *drawing)
{
    const HoneLoop *loop;
    for (size_t i = 0; (loop = hone_cfg_loop(drawing->cfg, i)); i++) {
        open_cluster(drawing, loop);
        const HoneBlock *block;
        for (size_t j = 0; (block = hone_loop_block(loop, HONE_WITHOUT_SUBLOOPS, j)); j++)
            draw_block(drawing, block);
        const HoneLoop *next = hone_cfg_loop(drawing->cfg, i + 1);
        for (unsigned depth = next ? hone_loop_depth(next) : 1; depth <= hone_loop_depth(loop);
             depth++)
            buffer_format(drawing->out, "}\n");
    }
}

static void draw_edge(Drawing *drawing, const HoneEdge *edge)
{
    static const char *const styles[] = {
        [HONE_EDGE_NEXT] = "style=solid",       [HONE_EDGE_TAKEN] = "color=darkgreen",
        [HONE_EDGE_JUMP] = "color=blue",        [HONE_EDGE_INDIRECT] = "color=purple",
        [HONE_EDGE_EXCEPTION] = "style=dashed",
    };
    buffer_format(drawing->out, "\"0x%" PRIx64 "\" -> \"0x%" PRIx64 "\" [%s%s",
                  address_of(edge->from), address_of(edge->to), styles[edge->kind],
                  is_back_edge(edge) ? ", penwidth=2" : "");
    if (drawing->profile && count_of_edge(drawing->counts, edge) != NO_NUMBER) {
        buffer_format(drawing->out, ", label=\" ");
        write_count(drawing->out, count_of_edge(drawing->counts, edge));
        buffer_format(drawing->out, "\"");
    }
    buffer_format(drawing->out, "];\n");
}

void write_cfg_dot(Buffer *out, const HoneCfg *cfg, const Profile *profile, HoneSyntax syntax)
{
    const HoneFunction *function = hone_cfg_function(cfg);
    Drawing drawing = {out, cfg, profile, counts_of_function(profile, function), .syntax = syntax};
    buffer_format(out, "digraph cfg {\nnode [shape=box, fontname=monospace, fontsize=10];\n"
                       "fontname=monospace; labelloc=t; labeljust=l; label=\"");
    write_printable(&drawing.line, hone_function_name(function));
    add_label_line(out, &drawing.line);
    buffer_format(out, "\";\n");
    const HoneBlock *block;
    for (size_t i = 0; (block = hone_cfg_block(cfg, i)); i++)
        if (!hone_block_loop(block))
            draw_block(&drawing, block);
    draw_loops(&drawing);
    const HoneEdge *edge;
    for (size_t i = 0; (block = hone_cfg_block(cfg, i)); i++)
        for (size_t j = 0; (edge = hone_block_successor(block, j)); j++)
            draw_edge(&drawing, edge);
    buffer_format(out, "}\n");
    VEC_FREE(&drawing.line);
}
