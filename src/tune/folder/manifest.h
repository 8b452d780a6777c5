// The record of a tuned folder: what was tuned, from which originals, and with what result.
// docs/tune.md describes the file. Every later release must read what this one writes.
#pragma once

#include "rewrite/rewrite.h"
#include "tune/folder/identity.h"
#include "tune/trial/compare.h"

#define VERDICTS(X) \
    X(KEPT, "kept") \
    X(SLOWER, "slower") \
    X(UNPROVEN, "unproven") \
    X(LARGER, "larger") \
    X(MISBEHAVES, "misbehaves") \
    X(DROPPED, "dropped")

typedef enum {
#define X(name, key) VERDICT_##name,
    VERDICTS(X)
#undef X
} Verdict;

typedef struct {
    char *original;  // a real path
    StringVec links;
    char *launcher;          // or NULL
    char *name;              // of its copy and profile in the folder
    Verdict verdict;         // see has_copy
    double share;            // of the command's time; NAN if unknown
    bool carries_heap;       // its copy has the folder's choice of heap
    bool is_heap_only;       // and no code of its own
    bool was_loaded;         // by the first run; this is not stored
    U64Vec sampled_offsets;  // where its time went, while it is being tuned; not stored
    bool is_untried;         // the command has not run with its copy
    Identity original_id, copy_id;
    RewriteSummary summary;  // without its list of functions
} TunedFile;

typedef struct {
    StringVec command;
    StringVec passes;   // the keys of those that were on
    char *chosen;       // the options that a search settled on, or NULL
    StringVec dropped;  // for each file that was given up: its path, ": ", and why
    StringVec tried;    // the others, each with its outcome
    char *cpu;          // or NULL
    FunctionFilter filter;
    bool no_debug_info;
    uint64_t cut_percent;  // as in OptimizeOptions
    HeapChoice heap;
    double code_ratio;    // what was measured before a heap was chosen; 0 if none was
    Comparison measured;  // of the kept files together; if there are none, of all that were tried
    VEC(TunedFile) files;
} Manifest;

// Release `manifest` even after an error.
Error *manifest_read(const char *folder, Manifest *manifest);
Error *manifest_read_at(const char *folder, const char *path, Manifest *manifest);
Error *manifest_write(const char *folder, const Manifest *manifest);
void manifest_deinit(Manifest *manifest);
void tuned_file_deinit(TunedFile *file);

// The paths of its originals, which it keeps. Free the vector alone.
StringVec manifest_originals(const Manifest *manifest);
size_t manifest_count(const Manifest *manifest, Verdict verdict);
void replace_verdicts(Manifest *manifest, Verdict old, Verdict now);
// Such as "huge pages"; NULL if nothing was chosen. The caller frees it.
char *heap_choice_text(const HeapChoice *heap);
// Refuses a folder whose copies need an allocator that has gone.
Error *check_allocator(const char *folder, const Manifest *manifest);
// An unproven one is not used, unless it is adopted.
static inline bool has_copy(const TunedFile *file)
{
    return file->verdict == VERDICT_KEPT || file->verdict == VERDICT_UNPROVEN;
}

static inline bool was_measured(const Manifest *manifest, const TunedFile *file)
{
    return manifest->measured.rounds && !file->is_untried;
}

// Refuses a copy that is not the one that was written.
Error *check_copy_whole(const char *folder, const TunedFile *file);
const char *verdict_key(Verdict verdict);

// A new result arrives whole in this subfolder, by one rename, and then moves out a file at a time.
// So what is in it counts in place of what is in the folder itself.
#define NEXT_FOLDER ".hone-next"
#define MANIFEST "manifest"
#define COPIES_FOLDER "files"
#define PROFILES_FOLDER "profiles"

// The caller frees these.
char *copy_path(const char *folder, const TunedFile *file);
char *profile_path(const char *folder, const TunedFile *file);

// It borrows from both arguments.
StandIn stand_in_for(const TunedFile *file, const char *copy);
// With the path of each copy.
void free_copies(StandIns *copies);
