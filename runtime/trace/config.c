// In a file of its own, so that the compiler cannot assume that it holds zeros.
#include "recorder.h"

__attribute__((section(".rodata.config")))
const TraceConfig hone_config = {.is_static_program = true};
