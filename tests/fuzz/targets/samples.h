#pragma once

#include "recording/open.h"
#include "target.h"

// Whatever is accepted must keep the promises that reports rely on.
static inline void read_samples(const uint8_t *data, size_t size)
{
    Recording recording;
    Error *error = recording_parse("input", cursor_over(data, size, 0), &recording);
    uint64_t time = 0;
    for (size_t i = 0; !error && i < recording.samples.count; i++) {
        const Sample *sample = &recording.samples.items[i];
        if (sample->time < time || !sample->count || sample->stack >= recording.stacks.count ||
            sample->thread >= recording.threads.count || sample->event >= recording.events.count)
            abort();
        time = sample->time;
    }
    error_destroy(error);
    recording_deinit(&recording);
}
