#include "stat/format/formats.h"

const CountFormat *count_format_named(const char *name)
{
    static const CountFormat *const formats[] = {&counts_as_text, &counts_as_csv, &counts_as_json,
                                                 &counts_as_xml, &counts_as_html};
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (strcasecmp(name, formats[i]->name) == 0 || strcasecmp(name, formats[i]->extension) == 0)
            return formats[i];
    return NULL;
}

void write_counts(Buffer *out, const CountFormat *format, const Counts *counts)
{
    for (size_t i = 0; format->write_interval && i < counts->intervals.count; i++)
        format->write_interval(out, counts, i);
    format->write_end(out, counts);
}
