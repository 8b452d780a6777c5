// libhone: the functions, blocks, loops and source lines of x86-64 ELF programs.
//
// These rules hold for every call:
//
// - A call that can fail returns NULL, or a HoneError for the caller to free. Its results are its
//   last parameters, and are NULL or zero after an error.
// - What a create, open or find call gives belongs to the caller. Every other pointer belongs to
//   the object that it came from, and lasts until that is closed or freed.
// - A list is read by index, and gives NULL past its end:
//       for (size_t i = 0; (block = hone_loop_entry(loop, i)); i++)
// - Any number of threads may use one object at once, until one of them closes it.
// - Work is done when it is first needed, and no answer depends on what was asked before.
// - Later versions may add values to an enum, and members to the end of any struct but the three
//   address types.
#ifndef HONE_HONE_H
#define HONE_HONE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

typedef struct HoneError HoneError;
typedef struct HoneProcess HoneProcess;
typedef struct HoneModule HoneModule;  // an executable or a shared library
typedef struct HoneUnit HoneUnit;      // a compilation unit
typedef struct HoneFunction HoneFunction;
typedef struct HoneCfg HoneCfg;  // one function's blocks, edges and loops
typedef struct HoneBlock HoneBlock;
typedef struct HoneLoop HoneLoop;

// Such as "0.1.0".
const char *hone_version(void);

// Addresses

// As the file has it, and as objdump and nm show it. It is not an offset in the file.
typedef struct {
    uint64_t value;
} HoneFileAddress;

// As a running process has it.
typedef struct {
    uint64_t value;
} HoneRuntimeAddress;

typedef struct {
    HoneFileAddress start, end;  // `end` is not part of it
} HoneRange;

static inline HoneFileAddress hone_file_address(uint64_t value)
{
    HoneFileAddress address = {value};
    return address;
}

static inline HoneRuntimeAddress hone_runtime_address(uint64_t value)
{
    HoneRuntimeAddress address = {value};
    return address;
}

// Errors

typedef enum {
    HONE_OK,
    HONE_CANNOT_READ,          // the file or the process is missing, or not this user's to read
    HONE_BAD_FILE,             // not an x86-64 executable or shared library, or damaged
    HONE_BAD_ARGUMENT,         // the caller's mistake
    HONE_TOO_LARGE,            // beyond a limit that no compiler's output comes near
    HONE_OUTSIDE_MODULE,       // the address is not one of the module's
    HONE_NO_FUNCTION,          // the address is data or padding, or no function has the name
    HONE_NO_DEBUG_INFO,        // the module has none, and no debug file was found
    HONE_DEBUG_FILE_MISMATCH,  // a debug file was found, but it is for another build
    HONE_BAD_DEBUG_INFO,       // it is damaged, or needs a file that is missing
    HONE_NO_LINE,              // there is debug information, but not for this address or line
} HoneErrorCode;

// HONE_OK for NULL.
HoneErrorCode hone_error_code(const HoneError *error);
// One line: the file, the cause, what to do.
const char *hone_error_message(const HoneError *error);
// Like every call that frees or closes, it accepts NULL.
void hone_error_free(HoneError *error);

// Modules

// Start from `{.size = sizeof(HoneOptions)}`. NULL, and any member left zero, gives the defaults.
typedef struct {
    size_t size;
    const char *debug_file;    // use this one, and search for no other; ignored for a process
    const char *debug_folder;  // search here before /usr/lib/debug
    // Ask the servers in $DEBUGINFOD_URLS for what is not found here. Without this, the library
    // never uses the network.
    bool use_debuginfod;
} HoneOptions;

// Reads only the headers. The file stays mapped, so it must not be overwritten in place.
HoneError *hone_module_open(const char *path, const HoneOptions *options, HoneModule **module);
// The same for the image of a file, such as the vDSO. The bytes are copied.
HoneError *hone_module_open_memory(const char *name, const void *bytes, size_t size,
                                   const HoneOptions *options, HoneModule **module);
// Free its graphs first.
void hone_module_close(HoneModule *module);

const char *hone_module_path(const HoneModule *module);
// In lower-case hex, or NULL if it has none.
const char *hone_module_build_id(const HoneModule *module);
// The address of a byte of the file. A mapping shows the byte at
// `run-time address - start of the mapping + offset of the mapping`.
HoneError *hone_offset_to_address(const HoneModule *module, uint64_t offset,
                                  HoneFileAddress *address);

// Processes

// Takes a snapshot of the modules that the process has loaded; 0 stands for the caller's own. The
// process is not stopped or changed.
HoneError *hone_process_open(int pid, const HoneOptions *options, HoneProcess **process);
// Closes its modules too.
void hone_process_close(HoneProcess *process);

// The executable comes first.
const HoneModule *hone_process_module(const HoneProcess *process, size_t index);
HoneError *hone_runtime_to_file(const HoneProcess *process, HoneRuntimeAddress address,
                                const HoneModule **module, HoneFileAddress *result);
HoneError *hone_file_to_runtime(const HoneProcess *process, const HoneModule *module,
                                HoneFileAddress address, HoneRuntimeAddress *result);

// Source code

typedef enum {
    HONE_LANGUAGE_OTHER,  // or not known
    HONE_LANGUAGE_C,
    HONE_LANGUAGE_CXX,
    HONE_LANGUAGE_FORTRAN,
    HONE_LANGUAGE_RUST,
    HONE_LANGUAGE_ASSEMBLY,
} HoneLanguage;

// A place in the source. It lasts as long as the module.
typedef struct HoneSource {
    const char *file;                       // absolute if the compiler recorded its folder
    const char *function;                   // that this line is in; NULL if not known
    const struct HoneSource *inlined_into;  // the call that this was inlined at, or NULL
    uint32_t line;    // 0 for code that the compiler gave to no line of `file`
    uint32_t column;  // 0 if not known
} HoneSource;

// The innermost place. For a return address, ask about the address before it.
HoneError *hone_source_at(const HoneModule *module, HoneFileAddress address,
                          const HoneSource **source);
// The code of a line, by address, inlined copies included. `file` is a path or its last parts, such
// as "util.c" or "src/util.c". Release `ranges` with free().
HoneError *hone_find_line(const HoneModule *module, const char *file, uint32_t line,
                          HoneRange **ranges, size_t *count);
// The file that holds the module's debug information, or why there is none.
HoneError *hone_module_debug_file(const HoneModule *module, const char **path);

// A module without debug information has no units.
const HoneUnit *hone_module_unit(const HoneModule *module, size_t index);
HoneError *hone_unit_at(const HoneModule *module, HoneFileAddress address, const HoneUnit **unit);
// Of its main source file; "" if not recorded.
const char *hone_unit_path(const HoneUnit *unit);
HoneLanguage hone_unit_language(const HoneUnit *unit);
// By address.
const HoneRange *hone_unit_range(const HoneUnit *unit, size_t index);

// Functions
//
// They are found with or without symbols. The parts of a function that was split (GCC's `.cold`,
// hone's `__fdpr_1` and `__fdpr_old`) are one function. A linker stub is a function named as in
// `puts@plt`.

size_t hone_module_function_count(const HoneModule *module);
// By address.
const HoneFunction *hone_module_function(const HoneModule *module, size_t index);
// The function that holds the address.
HoneError *hone_function_at(const HoneModule *module, HoneFileAddress address,
                            const HoneFunction **function);
// Overloads and static functions share names, so this is a list too. `name` is any of the
// function's symbols, or its name with or without the parameters. Fortran's match in either case.
// If no function has such a name, it may be any pattern that hone's commands take.
const HoneFunction *hone_function_named(const HoneModule *module, const char *name, size_t index);

const HoneModule *hone_function_module(const HoneFunction *function);
// Its place in the module's list.
size_t hone_function_index(const HoneFunction *function);
// As in the source: demangled, and `module::procedure` in Fortran. Without a symbol, it is
// `fn_<hex address>`.
const char *hone_function_name(const HoneFunction *function);
// As in the file, or NULL.
const char *hone_function_symbol(const HoneFunction *function);
// Where it is entered, which need not be its lowest address.
HoneFileAddress hone_function_address(const HoneFunction *function);
// Its parts, by address.
const HoneRange *hone_function_range(const HoneFunction *function, size_t index);
bool hone_function_is_stub(const HoneFunction *function);
// From its unit, or else from the form of its symbol.
HoneLanguage hone_function_language(const HoneFunction *function);
// Where it is defined.
HoneError *hone_function_source(const HoneFunction *function, const HoneSource **source);

// A call, or a jump to another function.
typedef struct {
    HoneFileAddress site;  // of the instruction
    const HoneFunction *caller;
    // NULL if the call goes through a pointer or to another module, unless by way of a stub. A
    // stub that leads back into this module is looked through.
    const HoneFunction *callee;
    const char *import;  // the symbol that the loader binds the call to, or NULL
    bool is_tail_call;
} HoneCall;

// The calls to it from its own module, by address. The first use decodes the whole module.
const HoneCall *hone_function_caller(const HoneFunction *function, size_t index);

// Graphs

// Analyses one function. Blocks, edges, instructions and loops last until the graph is freed.
HoneError *hone_cfg_create(const HoneFunction *function, HoneCfg **cfg);
void hone_cfg_free(HoneCfg *cfg);

const HoneFunction *hone_cfg_function(const HoneCfg *cfg);
// False if edges may be missing or guessed: the function has an indirect jump whose targets were
// not found, or bytes that are not instructions.
bool hone_cfg_is_complete(const HoneCfg *cfg);
size_t hone_cfg_block_count(const HoneCfg *cfg);
// By address. Padding is in no block, and a call ends a block only if it never returns.
const HoneBlock *hone_cfg_block(const HoneCfg *cfg, size_t index);
// The block that holds the address, or NULL.
const HoneBlock *hone_cfg_block_at(const HoneCfg *cfg, HoneFileAddress address);
// The calls that it makes, by address.
const HoneCall *hone_cfg_call(const HoneCfg *cfg, size_t index);

typedef enum {
    HONE_EDGE_NEXT,       // falls through
    HONE_EDGE_TAKEN,      // a conditional branch
    HONE_EDGE_JUMP,       // an unconditional one
    HONE_EDGE_INDIRECT,   // a switch or a computed goto
    HONE_EDGE_EXCEPTION,  // to a landing pad
} HoneEdgeKind;

// Both ends are in one function. There is at most one edge from one block to another.
typedef struct {
    const HoneBlock *from, *to;
    HoneEdgeKind kind;
} HoneEdge;

typedef enum {
    HONE_FLOW_NEXT,
    HONE_FLOW_CALL,
    HONE_FLOW_BRANCH,  // conditional
    HONE_FLOW_JUMP,
    HONE_FLOW_RETURN,
    HONE_FLOW_STOP,  // always faults
} HoneFlow;

typedef struct {
    HoneFileAddress address;
    HoneFileAddress target;  // of a direct call or jump, or of a pc-relative operand; else 0
    const uint8_t *bytes;    // last as long as the module
    uint8_t size;
    bool is_indirect;  // a call or jump through a register or memory
    HoneFlow flow;
} HoneInstruction;

typedef enum {
    HONE_SYNTAX_ATT,
    HONE_SYNTAX_INTEL,
} HoneSyntax;

// Its place in the graph's list.
size_t hone_block_index(const HoneBlock *block);
HoneRange hone_block_range(const HoneBlock *block);
const HoneInstruction *hone_block_instruction(const HoneBlock *block, size_t index);
const HoneEdge *hone_block_successor(const HoneBlock *block, size_t index);
const HoneEdge *hone_block_predecessor(const HoneBlock *block, size_t index);
// The innermost loop that holds it, or NULL.
const HoneLoop *hone_block_loop(const HoneBlock *block);

// Writes as snprintf does, and returns the length of the whole text.
size_t hone_instruction_text(const HoneInstruction *instruction, HoneSyntax syntax, char *text,
                             size_t size);

// Loops
//
// A loop is a largest set of blocks that can all reach each other. Its entries are those that
// control can reach from outside it, and its back edges lead from within it to an entry. Its
// sub-loops are the loops that remain without those edges.

// Every loop: each comes before its sub-loops, and siblings go by the address of their first entry.
const HoneLoop *hone_cfg_loop(const HoneCfg *cfg, size_t index);
// The innermost loop that holds the address, or NULL. Its parents are the others that do.
const HoneLoop *hone_cfg_loop_at(const HoneCfg *cfg, HoneFileAddress address);

typedef enum {
    HONE_WITH_SUBLOOPS,
    HONE_WITHOUT_SUBLOOPS,
} HoneExtent;

// Its place in the graph's list.
size_t hone_loop_index(const HoneLoop *loop);
// The outermost have depth 1, and no parent.
unsigned hone_loop_depth(const HoneLoop *loop);
const HoneLoop *hone_loop_parent(const HoneLoop *loop);
const HoneLoop *hone_loop_child(const HoneLoop *loop, size_t index);
// By address. There is at least one, and an irreducible loop has more.
const HoneBlock *hone_loop_entry(const HoneLoop *loop, size_t index);
const HoneEdge *hone_loop_back_edge(const HoneLoop *loop, size_t index);
// The edges to blocks outside it. A branch straight to another function is a call, not an edge.
const HoneEdge *hone_loop_exit(const HoneLoop *loop, size_t index);
// Both go by address. Ranges that touch are joined.
const HoneBlock *hone_loop_block(const HoneLoop *loop, HoneExtent extent, size_t index);
const HoneRange *hone_loop_range(const HoneLoop *loop, HoneExtent extent, size_t index);
// The place of its `for`, `while` or `do`, judged by the branches that repeat and leave it.
HoneError *hone_loop_source(const HoneLoop *loop, const HoneSource **source);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif
#endif
