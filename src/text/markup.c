#include "text/markup.h"

#include "text/text.h"

void write_markup_text(Buffer *out, const char *text)
{
    Buffer printable = {0};
    write_printable(&printable, text);
    for (const char *at = buffer_text(&printable); *at; at++) {
        // U+FFFE and U+FFFF.
        if (strncmp(at, "\xef\xbf\xbe", 3) == 0 || strncmp(at, "\xef\xbf\xbf", 3) == 0) {
            VEC_PUSH(out, '?');
            at += 2;
        } else if (strchr("&<>\"'", *at)) {
            buffer_format(out, "&#%d;", *at);
        } else {
            VEC_PUSH(out, (uint8_t)*at);
        }
    }
    VEC_FREE(&printable);
}
