#include "report/annotate/annotate.h"

#include "report/cost_table.h"

// The routines with samples, the costliest first.
static CostRows rank_routines(const SampleInput *input)
{
    Breakdown functions;
    breakdown_make(&input->selection, &input->places, BY_FUNCTION, NULL, NULL, &functions);
    CostRows rows = flat_rows(&functions, NULL, SORT_SELF);
    breakdown_deinit(&functions);
    return rows;
}

// The kernel's code, for one, is not at hand.
static bool *choose_hottest(const Places *places, const CostRows *ranking)
{
    bool *has_code = xcalloc(places->routines.count, sizeof *has_code);
    VEC_EACH (place, &places->places)
        for (uint32_t level = 0; place->function && level < place->frame_count; level++)
            has_code[place_frames(places, place)[level].routine] = true;
    const CostRow *best = ranking->items;
    VEC_EACH (row, ranking) {
        if (has_code[row->item.routine]) {
            best = row;
            break;
        }
    }
    free(has_code);
    bool *is_chosen = xcalloc(places->routines.count, sizeof *is_chosen);
    is_chosen[best->item.routine] = true;
    return is_chosen;
}

static size_t annotate_chosen(const AnnotateOptions *options, SampleInput *input,
                              const CostRows *ranking, const bool *is_chosen, Table *table,
                              Buffer *out, StringVec *warnings)
{
    places_analyse(&input->places, is_chosen);
    Annotator annotator;
    annotator_init(&annotator, &input->selection, &input->places);
    size_t count = 0;
    VEC_EACH (row, ranking) {
        if (!is_chosen[row->item.routine])
            continue;
        Annotation annotation = annotation_of(&annotator, row->item.routine);
        if (table) {
            add_annotation_rows(table, &annotator, &annotation, &options->style, warnings);
        } else {
            buffer_fill(out, '\n', count > 0);
            write_annotation(out, &annotator, &annotation, &options->style, warnings);
        }
        annotation_deinit(&annotation);
        count++;
    }
    annotator_deinit(&annotator);
    return count;
}

static Error *annotate_input(const AnnotateOptions *options, SampleInput *input,
                             const Progress *progress, Table *table, Buffer *out)
{
    bool *is_chosen = NULL;
    if (options->function)
        TRY(sample_input_choose(input, options->function, &is_chosen));
    CostRows ranking = rank_routines(input);
    if (!is_chosen)
        is_chosen = choose_hottest(&input->places, &ranking);
    StringVec warnings = {0};
    size_t count = annotate_chosen(options, input, &ranking, is_chosen, table, out, &warnings);
    note_warnings(progress, &warnings);
    if (table)
        add_selection_figures(table, &input->selection);
    string_vec_free(&warnings);
    VEC_FREE(&ranking);
    free(is_chosen);
    return count ? NULL
                 : error_new("%s: none of the chosen samples is in '%s'", input->path,
                             options->function);
}

Error *annotate(const AnnotateOptions *options, const Progress *progress, Table *table, Buffer *out)
{
    SampleInput input;
    Error *error = sample_input_open(&options->source, progress, &input);
    if (!error)
        error = annotate_input(options, &input, progress, table, out);
    sample_input_close(&input);
    return error;
}
