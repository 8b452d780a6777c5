// Annotations as a listing for people, and as rows for JSON.
#pragma once

#include "report/annotate/annotation.h"
#include "text/table.h"

typedef struct {
    bool has_source, has_instructions;
    bool is_whole;             // keep long runs that have no samples; rows always do
    const StringVec *folders;  // where else sources may be
} ListingStyle;

// Both add a line to `warnings` for what is missing or stale.
void write_annotation(Buffer *out, const Annotator *annotator, const Annotation *annotation,
                      const ListingStyle *style, StringVec *warnings);
void add_annotation_rows(Table *table, const Annotator *annotator, const Annotation *annotation,
                         const ListingStyle *style, StringVec *warnings);
