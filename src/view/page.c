#include "view/page.h"

#include "os/new_file.h"

#include <unistd.h>
#include <zlib.h>

__asm__(".pushsection .rodata\nfront_end_start: .incbin \"" VIEWER_PAGE "\"\nfront_end_end:\n"
        ".popsection");
extern const uint8_t front_end_start[] __attribute__((visibility("hidden")));
extern const uint8_t front_end_end[] __attribute__((visibility("hidden")));

static size_t front_end_size(void)
{
    return (uintptr_t)front_end_end - (uintptr_t)front_end_start;
}

Error *check_front_end(void)
{
    return front_end_size() ? NULL
                            : error_new("this hone was built without the viewer, which needs "
                                        "Node.js, npm and npm's registry; get those and run 'make' "
                                        "again");
}

static void write_array(Buffer *out, const char *key, const Buffer *elements)
{
    json_open(out, key, '[');
    VEC_APPEND(out, elements->items, elements->count);
    json_close(out, ']');
}

// Its letters mean nothing to HTML, so no name in the data can end the element that holds it.
static void write_base64(Buffer *out, const uint8_t *bytes, size_t size)
{
    static const char letters[] =
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    const size_t line_bytes = 720;
    for (size_t at = 0; at < size; at += 3) {
        size_t taken = MIN(3, size - at);
        uint32_t bits = 0;
        for (size_t i = 0; i < 3; i++)
            bits = bits << 8 | (i < taken ? bytes[at + i] : 0);
        buffer_fill(out, '\n', at % line_bytes == 0);
        for (size_t i = 0; i < 4; i++)
            VEC_PUSH(out, i <= taken ? letters[bits >> (18 - 6 * i) & 63] : '=');
    }
}

static Error *write_data(const Page *page, Buffer *out)
{
    Buffer data = {0};
    json_open(&data, NULL, '{');
    json_text(&data, "version", HONE_VERSION);
    json_flag(&data, "hasCpuModel", page->core != NULL);
    write_array(&data, "runs", &page->runs);
    write_array(&data, "counters", &page->counters);
    write_array(&data, "traces", &page->traces);
    write_array(&data, "tunings", &page->tunings);
    json_close(&data, '}');
    uLongf size = compressBound(data.count);
    uint8_t *packed = xcalloc(size, 1);
    int status = compress2(packed, &size, data.items, data.count, 5);
    if (status == Z_OK)
        write_base64(out, packed, size);
    free(packed);
    VEC_FREE(&data);
    return status == Z_OK ? NULL : error_new("%s: %s", page->options->output, zError(status));
}

void page_restrict(Page *page, const struct stat *status)
{
    mode_t others = status->st_mode & S_IRWXO;
    mode_t group = status->st_gid == getegid() ? status->st_mode & S_IRWXG : others << 3;
    page->mode &= S_IRWXU | group | others;
}

Error *page_write(const Page *page)
{
    Buffer out = {0};
    buffer_bytes(&out, front_end_start, front_end_size());
    buffer_format(&out, "<script id=\"data\" type=\"text/plain\">");
    Error *error = write_data(page, &out);
    buffer_format(&out, "\n</script>\n");
    if (!error)
        error = file_write(page->options->output, FILE_PAGE, out.items, out.count, page->mode);
    VEC_FREE(&out);
    return error;
}

void page_deinit(Page *page)
{
    string_vec_free(&page->binaries);
    VEC_FREE(&page->runs);
    VEC_FREE(&page->counters);
    VEC_FREE(&page->traces);
    VEC_FREE(&page->tunings);
}
