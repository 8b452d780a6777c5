// A function's graph, for looking at. It comes from the steps that cfg_build takes, but needs only
// an outline, leaves out liveness, and makes what it can of code that could not be rewritten.
#pragma once

#include "program/cfg.h"
#include "program/outline.h"

// It must not move. One serves for many functions in turn.
typedef struct {
    Outline *outline;
    // The outline's program, with what this function alone says of the data around its tables.
    Program view;
    Cfg cfg;
    bool is_complete;
} Sketch;

void sketch_init(Sketch *sketch, Outline *outline);
void sketch_deinit(Sketch *sketch);
// False if the function does not begin with an instruction.
bool sketch_function(Sketch *sketch, const Function *function);
