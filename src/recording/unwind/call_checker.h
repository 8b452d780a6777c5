// Tells when a return address cannot belong to a function, as in a stack that has since changed.
#pragma once

#include "recording/binaries.h"

typedef struct {
    Decoder *decoder;
    Map callees;  // from a frame to the only function that can return to it, to 1 if any can, or to
                  // 0
} CallChecker;

// `function` is the low bits of its address. When in doubt, true.
bool may_return_to(CallChecker *checker, Binaries *binaries, uint32_t function, uint32_t frame);
void call_checker_deinit(CallChecker *checker);
