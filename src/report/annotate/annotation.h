// A function's source lines, instructions and loops, with their costs.
#pragma once

#include "report/breakdown.h"

typedef struct {
    uint32_t file, line;
    ItemCost cost;  // the total includes what the line calls or inlines
} AnnotatedLine;

typedef struct {
    uint64_t address;
    char *text;
    uint32_t file, line;  // of the innermost inlined function; NONE and 0 if unknown
    uint32_t loop;        // the innermost, in the annotation; or NONE
    uint32_t host;        // the routine whose machine code holds it
    ItemCost cost;
} AnnotatedInstruction;

typedef struct {
    CodeLoop loop;  // its parent is in the annotation too
    ItemCost cost;
} AnnotatedLoop;

typedef struct {
    uint32_t routine;
    ItemCost cost;
    // Every line from its definition to the last that has code, then any in other files.
    VEC(AnnotatedLine) lines;
    // By host, then address: its own code, and what was inlined into functions that have samples.
    VEC(AnnotatedInstruction) instructions;
    VEC(AnnotatedLoop) loops;
} Annotation;

// The costs that all annotations of a selection share.
typedef struct {
    Places *places;
    Breakdown functions, lines, loops, addresses;
} Annotator;

// `places` has been analysed, at least for the routines that will be annotated.
void annotator_init(Annotator *annotator, const Selection *selection, Places *places);
void annotator_deinit(Annotator *annotator);

// May add to the files of the places.
Annotation annotation_of(Annotator *annotator, uint32_t routine);
void annotation_deinit(Annotation *annotation);
