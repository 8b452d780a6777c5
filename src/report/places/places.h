// What each frame of a recording means: its function, the functions inlined there, their source
// lines, and its loop. Things refer to each other by index; modules are the recording's.
#pragma once

#include "api/error.h"
#include "hone/hone.h"
#include "recording/recording.h"

typedef enum {
    LANGUAGE_OTHER,  // or unknown
    LANGUAGE_C,      // and C++
    LANGUAGE_FORTRAN,
} SourceLanguage;

// A function of the source: all its parts, and all the places in its module where it was inlined.
typedef struct {
    char *name;    // demangled; fn_<address> if it has none; "[unknown]" for code in no function
    char *symbol;  // as in the file, or NULL
    uint64_t address;
    uint32_t module;
    uint32_t file, line;  // where it is defined; NONE and 0 if that is unknown
    SourceLanguage language;
    bool is_inlined;    // wherever the recording saw it; then it has no address
    bool has_namesake;  // in its module
} Routine;

typedef struct {
    uint32_t routine;
    uint32_t file, line;  // NONE and 0 if unknown
} SourceFrame;

typedef struct {
    uint64_t address;  // of its header
    uint32_t routine;  // whose machine code holds it
    uint32_t owner;    // whose source does: that, or one inlined there
    uint32_t parent;   // NONE for an outermost one
    uint32_t depth;    // from 1
    uint32_t file, line;
} CodeLoop;

typedef struct {
    uint64_t address;  // within the instruction; once analysed, its start
    uint32_t module;
    uint32_t first_frame, frame_count;  // the outermost first; there is at least one
    uint32_t loop;                      // once analysed, the innermost; or NONE
    const HoneFunction *function;       // NULL if its code is not at hand
    char *instruction;                  // once analysed, its text; or NULL
} CodePlace;

typedef enum {
    DETAIL_FUNCTIONS,  // reads no debug information
    DETAIL_LINES,      // inlined code counts for the line that called it
    DETAIL_INLINES,
} Detail;

typedef struct {
    HoneModule *code;  // NULL if it is not a file, or cannot be read
    Error *failure;    // private
    int debug_fd;      // likewise; there is one only if it is positive
} OpenModule;

typedef struct {
    const Recording *recording;
    Detail detail;
    VEC(CodePlace) places;  // one for each of the recording's frames
    VEC(SourceFrame) frames;
    VEC(Routine) routines;
    VEC(CodeLoop) loops;  // each after its parent; one function's are in the order of its graph's
    StringVec files;
    StringVec warnings;  // such as a file that has since been rebuilt
    VEC(OpenModule) modules;
    Map files_by_name, routines_by_code, routines_by_name;  // private
    Map routines_by_source, routines_by_definition;         // likewise
} Places;

void places_find(const Recording *recording, Detail detail, Places *places);
// Finds loops and instructions, which takes the graph of each function. Call it once. `is_wanted`
// has a flag for each routine, or is NULL for all.
void places_analyse(Places *places, const bool *is_wanted);
void places_deinit(Places *places);

// The first and last steps of places_find.
void places_open_modules(Places *places);
void places_join_parts(Places *places);
// The call that the function of `source` was inlined at, or NULL. That of a split-off part into the
// rest of its function is passed over.
const HoneSource *call_of_whole(const HoneModule *code, uint64_t address, const HoneSource *source);
// These add what is not there yet. `path` may be NULL, which gives NONE.
uint32_t places_add_file(Places *places, const char *path);
uint32_t places_add_function(Places *places, uint32_t module, const HoneFunction *function);

// The routine of `source`, which is inlined at the address; NONE if no copy of it has samples.
uint32_t places_inlined_routine(Places *places, uint32_t module, uint64_t address,
                                const HoneSource *source);
// The same without the address, but it may be NONE unless this very copy has samples.
uint32_t places_sampled_routine(const Places *places, const HoneSource *source);
// `first` is where the loops of its graph begin in the list that it will join.
CodeLoop describe_loop(Places *places, const HoneLoop *loop, uint32_t routine, uint32_t first);
// With the name of the function that it leads to. The caller frees it.
char *instruction_text(const HoneFunction *function, const HoneInstruction *instruction);

static inline const SourceFrame *place_frames(const Places *places, const CodePlace *place)
{
    return &places->frames.items[place->first_frame];
}

static inline const SourceFrame *place_innermost(const Places *places, const CodePlace *place)
{
    return place_frames(places, place) + place->frame_count - 1;
}

// NULL for NONE.
static inline const char *places_file(const Places *places, uint32_t file)
{
    return file == NONE ? NULL : places->files.items[file];
}

static inline const char *places_module_path(const Places *places, uint32_t module)
{
    return module == NONE ? NULL : places->recording->modules.items[module].path;
}

static inline bool place_has_any(const Places *places, const CodePlace *place,
                                 const bool *is_chosen)
{
    for (uint32_t level = 0; level < place->frame_count; level++)
        if (is_chosen[place_frames(places, place)[level].routine])
            return true;
    return false;
}
