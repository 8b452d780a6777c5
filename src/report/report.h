// From a recording to a table of costs.
#pragma once

#include "report/cost_rows.h"
#include "report/input.h"
#include "text/table.h"

typedef enum {
    REPORT_FLAT,
    REPORT_TOP_DOWN,
    REPORT_BOTTOM_UP,
    REPORT_CALLERS,
    REPORT_CALLEES,
} ReportView;

static inline bool report_is_tree(ReportView view)
{
    return view == REPORT_TOP_DOWN || view == REPORT_BOTTOM_UP;
}

static inline bool report_is_of_calls(ReportView view)
{
    return view == REPORT_CALLERS || view == REPORT_CALLEES;
}

typedef struct {
    SampleSource source;
    ReportView view;
    const char *subject;  // the function whose callers or callees are wanted
    const char *older;    // a recording to compare a table or a top-down tree with, or NULL
    Grouping by;
    RowOrder order;
    const char *focus;               // or NULL
    const SourceLanguage *language;  // or NULL
    StringVec source_folders, profiles;
    bool flatten, has_full_names;
    uint32_t depth;      // of a tree; 0 for no limit
    double least_share;  // of a row in a tree
    const Outlet *json;  // takes the rows as they are made, or is NULL
    size_t limit;        // of rows; 0 for none
} ReportOptions;

typedef struct {
    Table table;
    Buffer heading, footing;  // lines for people, around the table
} Report;

// Release `report` even after an error.
Error *make_report(const ReportOptions *options, const Progress *progress, Report *report);
void report_deinit(Report *report);
