// Pipeline analyses, for people and for programs.
#pragma once

#include "base/buffer.h"
#include "pipeline/study.h"

// One line for each.
void write_pipeline_summary(Buffer *out, const Studies *studies);
// The limits, the instructions, the critical chain, and the timeline if there is one.
void write_pipeline_study(Buffer *out, const Study *study);
void write_pipeline_timeline(Buffer *out, const Study *study);

// As docs/pipeline.md describes it.
void write_pipeline_json(Buffer *out, const Core *core, const Studies *studies);

// Such as "ports p0/1". The caller frees it.
char *describe_bottleneck(const Analysis *analysis);
// What the reader must know to trust the figure, in sentences.
StringVec pipeline_notes(const Study *study);
