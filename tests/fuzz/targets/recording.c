// The input is a recording, less its header. A checksum guards each chunk, so besides being read as
// it is, it is taken as the entries of a chunk, and wrapped in a valid file.
#include "recording/file.h"
#include "recording/open.h"
#include "target.h"

static void write_out(Recording *recording, Buffer *out)
{
    RecordingWriter writer = {0};
    recording_writer_add(&writer, recording, true);
    buffer_bytes(out, writer.out.items, writer.out.count);
    recording_writer_deinit(&writer);
}

// What was read must be fit to write, and to read again.
static void read_recording(Cursor bytes)
{
    Recording first;
    Error *error = recording_parse("input", bytes, &first);
    if (!error) {
        size_t samples = first.samples.count;
        Buffer file = {0};
        write_out(&first, &file);
        Recording second;
        if (recording_parse("output", cursor_over(file.items, file.count, 0), &second) ||
            second.samples.count != samples || second.warnings.count)
            abort();
        recording_deinit(&second);
        VEC_FREE(&file);
    }
    error_destroy(error);
    recording_deinit(&first);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Buffer file = {0};
    buffer_bytes(&file, RECORDING_MAGIC, strlen(RECORDING_MAGIC));
    buffer_uint(&file, RECORDING_VERSION, 4);
    size_t header = file.count;
    buffer_bytes(&file, data, size);
    read_recording(cursor_over(file.items, file.count, 0));
    file.count = header;
    recording_seal_chunk(&file, cursor_over(data, size, 0), NULL);
    read_recording(cursor_over(file.items, file.count, 0));
    VEC_FREE(&file);
    return 0;
}
