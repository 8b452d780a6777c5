// The input is folded stacks.
#include "samples.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    read_samples(data, size);
    return 0;
}
