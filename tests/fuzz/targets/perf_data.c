// The input is a perf.data, less its magic number.
#include "samples.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Buffer file = {0};
    buffer_bytes(&file, "PERFILE2", 8);
    buffer_bytes(&file, data, size);
    read_samples(file.items, file.count);
    VEC_FREE(&file);
    return 0;
}
