// The input is what `hone stat -o` saves.
#include "stat/format/file.h"

#include "os/file_kind.h"
#include "target.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Cursor bytes = cursor_over(data, size, 0);
    CountFile file = {0};
    if (kind_of_bytes(bytes) == FILE_COUNTS)
        error_destroy(count_file_parse("input", bytes, &file));
    count_file_deinit(&file);
    return 0;
}
