// Samples with their call stacks, in memory. Every reader builds one, and every report reads one.
// A zeroed one is empty. Things refer to each other by index, and each index is valid or NONE.
#pragma once

#include "base/buffer.h"
#include "base/map.h"
#include "os/blocked.h"

// Files store these numbers.
typedef enum {
    CODE_FILE,     // an executable or library
    CODE_VDSO,     // an ELF file too, but held in `image`
    CODE_KERNEL,   // the kernel or one of its modules: run-time addresses, named by `symbols`
    CODE_JIT,      // anonymous memory of one process: likewise
    CODE_NAMES,    // frames known only by name: made-up addresses, named by `symbols`
    CODE_UNKNOWN,  // outside any mapping
} CodeKind;

typedef struct {
    uint64_t address, size;
    char *name;  // may be mangled
} RecordedSymbol;

typedef struct {
    CodeKind kind;
    char *path;       // or a name such as "[vdso]", "[kernel]", "[ext4]" or "[jit 123]"
    Buffer build_id;  // these three identify the file that ran; each may be empty or zero
    uint64_t file_size, file_time;  // the time of the last change, in nanoseconds
    bool has_offsets;               // its frames hold offsets in the file, not addresses
    Buffer image;                   // the ELF file itself, if `path` does not lead to it
    Buffer debug_image;             // likewise its separate debug file
    bool is_doubted;                // nothing shows that the file at `path` is the one that ran
    VEC(RecordedSymbol) symbols;    // by address, once the recording is finished
    Map frames[2];                  // private: from an address, by `is_return`
} RecordedModule;

typedef struct {
    uint64_t address;  // in an ELF file, as objdump shows it; but see `has_offsets`
    uint32_t module;
    bool is_return;  // the address follows a call; otherwise execution was interrupted there
} StackFrame;

// A stack is its innermost node. A node comes after its caller.
typedef struct {
    uint32_t caller;  // NONE at the root
    uint32_t frame;
} StackNode;

// A process that calls exec becomes a new one with the same pid.
typedef struct {
    uint32_t pid;
    char *name;
} RecordedProcess;

typedef struct {
    uint32_t tid, process;
    char *name;  // its last
} RecordedThread;

typedef struct {
    char *name;    // of the event that was really used, such as "cpu-clock" or "cycles"
    bool is_time;  // weights are nanoseconds
} RecordedEvent;

typedef struct {
    uint64_t time;           // nanoseconds on a steady clock; 0 if the source has no times
    uint64_t weight;         // how much of the event it stands for; `count` if that is unknown
    uint32_t thread, stack;  // never NONE
    uint32_t count;          // of samples: 1, unless the source has summed them
    uint32_t event : 12, cpu : 16;
    uint32_t state : 4;  // a RunState. A sample of a wait stands for the time before its own.
} Sample;

enum {
    MAX_EVENTS = 1 << 12
};

// A taken branch, between two frames.
typedef struct {
    uint32_t from, to;
    bool mispredicted;
} Branch;

// The last branches before a sample, the newest first.
typedef struct {
    size_t sample, first;
    uint32_t count;
} BranchRun;

typedef struct {
    StringVec command;    // empty if unknown
    StringVec options;    // those of `hone record`, for repeating it
    uint64_t frequency;   // samples a second that were asked for, or 0
    uint64_t start_time;  // on the samples' clock, and no later than the first
    bool is_wall;         // threads were sampled whether they ran or waited
    VEC(RecordedEvent) events;
    VEC(RecordedModule) modules;
    VEC(RecordedProcess) processes;
    VEC(RecordedThread) threads;
    VEC(StackFrame) frames;  // distinct
    VEC(StackNode) stacks;   // distinct
    VEC(Sample) samples;     // in the order of time
    VEC(Branch) branches;
    VEC(BranchRun) branch_runs;
    uint64_t lost;       // samples that were dropped
    uint64_t cut;        // samples whose stack does not reach its root
    uint64_t joined;     // samples whose outer frames were taken from earlier ones
    StringVec warnings;  // one line each, for whoever shows the recording to print
    Map modules_by_name, stacks_by_parts, frames_by_name, threads_by_ids;  // private
} Recording;

// Building. Each returns an index, and copies what it is given.

uint32_t recording_add_event(Recording *recording, const char *name, bool is_time);
uint32_t recording_add_module(Recording *recording, CodeKind kind, const char *path);
// Adds a module only the first time that it is given this kind and path.
uint32_t recording_module(Recording *recording, CodeKind kind, const char *path);
void recording_add_symbol(Recording *recording, uint32_t module, uint64_t address, uint64_t size,
                          const char *name);
uint32_t recording_add_process(Recording *recording, uint32_t pid, const char *name);
// Adds the thread if it is new, and otherwise renames it.
uint32_t recording_thread(Recording *recording, uint32_t process, uint32_t tid, const char *name);
// These three find what is there already, or add it.
uint32_t recording_frame(Recording *recording, uint32_t module, uint64_t address, bool is_return);
uint32_t recording_named_frame(Recording *recording, uint32_t module, const char *name);
uint32_t recording_stack(Recording *recording, uint32_t caller, uint32_t frame);
// The option, --pid=N or --all-cpus, if the command only said how long to record; or NULL.
const char *recording_target(const Recording *recording);
// A frame that stands for what is not known, such as "[cut]", on top of `caller`.
uint32_t recording_mark(Recording *recording, uint32_t caller, const char *mark);
// Push samples straight onto `samples`, in the order of time. This adds to the last one.
void recording_add_branch(Recording *recording, Branch branch);
void recording_warn(Recording *recording, const char *format, ...) PRINTF_LIKE(2, 3);
// Sorts the symbols and settles `start_time`.
void recording_finish(Recording *recording);
void recording_deinit(Recording *recording);

// Reading.

// NULL if no symbol covers the address.
const RecordedSymbol *recorded_symbol_at(const RecordedModule *module, uint64_t address);

// An address within the instruction that the frame was executing.
static inline uint64_t frame_site(const StackFrame *frame)
{
    return frame->address - frame->is_return;
}
