// One page with no scripts: the totals, and a chart of each event's time series.
#include "stat/format/formats.h"
#include "stat/format/words.h"
#include "text/markup.h"

#include <math.h>

enum {
    CHART_WIDTH = 800,
    CHART_HEIGHT = 100,
};

static const char style[] =
    ":root { color-scheme: light dark }\n"
    "body { font: 15px system-ui, sans-serif; max-width: 60em; margin: 2em auto; padding: 0 1em }\n"
    "h1 { font-size: 1.3em; overflow-wrap: anywhere } h2 { font-size: 1em; margin: 1.5em 0 0 }\n"
    "table { border-collapse: collapse; font-variant-numeric: tabular-nums }\n"
    "th, td { padding: .3em .8em; text-align: left; border-bottom: 1px solid #8884 }\n"
    "th:nth-child(2), td:nth-child(2) { text-align: right; white-space: nowrap }\n"
    "svg { width: 100%; border-bottom: 1px solid #888 } rect { fill: #4682b4 }\n"
    "rect:hover { fill: #e08030 } rect.gap { fill: #8883 } p { margin: .4em 0 }\n";

// Takes over `text`.
static void write_element(Buffer *out, const char *tag, char *text)
{
    buffer_format(out, "<%s>", tag);
    write_markup_text(out, text);
    buffer_format(out, "</%s>", tag);
    free(text);
}

static void write_totals(Buffer *out, const Counts *counts, const Period *mean)
{
    buffer_format(out,
                  "\n<table>\n<tr><th>event</th><th>count</th><th>rate</th><th>notes</th></tr>\n");
    for (size_t i = 0; i < counts->events.count; i++) {
        const NamedEvent *event = &counts->events.items[i];
        buffer_format(out, "<tr>");
        write_element(out, "td", xstrdup(event->name));
        write_element(out, "td", describe_count(event, mean->readings.items[i].count));
        write_element(out, "td", describe_rate(counts, mean, i));
        write_element(out, "td", describe_caveats(counts, mean, i));
        buffer_format(out, "</tr>\n");
    }
    buffer_format(out, "</table>\n");
}

// The last interval is shorter than the rest, so heights are counts per second.
static double height_of(const Period *period, size_t event)
{
    return period->readings.items[event].count / period->seconds;
}

static void write_bar(Buffer *out, const Counts *counts, const Period *period, size_t event,
                      double peak)
{
    double stretch = CHART_WIDTH / VEC_LAST(&counts->intervals).end;
    bool is_gap = !isfinite(height_of(period, event));
    double height = CHART_HEIGHT * (is_gap ? 1 : height_of(period, event) / (peak > 0 ? peak : 1));
    buffer_format(out, "<rect%s x=\"%.2f\" y=\"%.2f\" width=\"%.2f\" height=\"%.2f\">",
                  is_gap ? " class=\"gap\"" : "", (period->end - period->seconds) * stretch,
                  CHART_HEIGHT - height, period->seconds * stretch, height);
    char *count = describe_count(&counts->events.items[event], period->readings.items[event].count);
    write_element(out, "title", xformat("until %.3f s: %s", period->end, count));
    buffer_format(out, "</rect>\n");
    free(count);
}

static void write_chart(Buffer *out, const Counts *counts, size_t event)
{
    double peak = NAN;
    VEC_EACH (period, &counts->intervals)
        peak = fmax(peak, height_of(period, event));
    if (!isfinite(peak))
        return;
    char *most = describe_count(&counts->events.items[event], peak);
    write_element(out, "h2", xstrdup(counts->events.items[event].name));
    write_element(out, "p",
                  xformat("From 0 to %.3f s. The peak is %s per second.",
                          VEC_LAST(&counts->intervals).end, most));
    buffer_format(out, "\n<svg role=\"img\" viewBox=\"0 0 %d %d\">\n", CHART_WIDTH, CHART_HEIGHT);
    VEC_EACH (period, &counts->intervals)
        write_bar(out, counts, period, event, peak);
    buffer_format(out, "</svg>\n");
    free(most);
}

static void write_html(Buffer *out, const Counts *counts)
{
    Period mean = counts_mean(counts);
    char *target = describe_target(counts);
    buffer_format(out, "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\"/>\n");
    write_element(out, "title", xformat("Counts of %s", target));
    buffer_format(out, "\n<style>\n%s</style>\n</head>\n<body>\n", style);
    write_element(out, "h1", xformat("Counts of %s", target));
    write_element(out, "p", describe_times(counts, &mean));
    write_totals(out, counts, &mean);
    for (size_t i = 0; i < counts->events.count; i++)
        write_chart(out, counts, i);
    buffer_format(out, "</body>\n</html>\n");
    free(target);
    VEC_FREE(&mean.readings);
}

const CountFormat counts_as_html = {"html", "htm", NULL, write_html};
