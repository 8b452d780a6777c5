// The copy of one function, as passes see it. Direct jumps are edges here, and become instructions
// only once `emit` knows the order. Node i starts as block i of the Cfg; passes add more.
#pragma once

#include "arch/encode.h"
#include "profile/profile.h"
#include "program/cfg.h"

// What an instruction's field refers to.
typedef enum {
    REF_NONE,
    REF_OLD,      // an address in the original
    REF_CALLEE,   // the copy of the function at this address, or else the address itself
    REF_POINTER,  // the value that pointers to this old address have in the output
    REF_TABLE,    // one of this copy's tables
    REF_RETURN,   // the end of the ROLE_RETURN that this node starts with
    // Numbered within the function:
    REF_COUNTER,
    REF_COUNTDOWN,
    REF_SITE,  // the site's number in the whole file, not an address
    // The runtime's:
    REF_STATE,  // at this offset
    REF_START,
    REF_FORKED,
    REF_NOTE_TARGET,
    REF_TRACE_MUTE,
    REF_TRACE_ENTER,
    REF_TRACE_EXIT,
    REF_TRACE_UNWOUND,
} RefKind;

// Added to the number of a counter or a countdown, for its offset in place of its address.
#define REF_FROM_COUNTS (UINT64_C(1) << 32)

typedef struct {
    uint64_t target;
    uint64_t base;  // the field counts from here if `has_base`, else from the next instruction
    uint8_t kind;
    bool has_base;
} Ref;

// How an instruction stands to the original's at its place.
typedef enum {
    ROLE_COPIED,
    ROLE_CHANGED,  // does its work in another way
    // These do none of its work.
    ROLE_GLUE,   // a jump, or padding
    ROLE_PROBE,  // inserted, and invisible to the program
    // An inlined call's return address follows it, so to an unwinder its last bytes are that call.
    ROLE_RETURN,
} Role;

// The state of the original program that a point in the copy corresponds to.
typedef struct {
    uint64_t origin;
    uint32_t row, site;  // as in Step
    int16_t pushed;      // by inserted code; copy_settle works it out
    uint16_t inlined;    // 0, or 1 more than the index of the InlinedCall that this is the body of
} Place;

typedef enum {
    // It cannot fault and never looks at the stack, and has the row and the site of its call.
    FRAME_NONE,
    // It may fault, but never looks at the stack. It keeps its own rows, which give its return
    // address as a distance from each instruction.
    FRAME_IMPLIED,
    FRAME_REAL,  // its return address is pushed
} FrameKind;

typedef struct {
    uint64_t site;  // the call that is gone
    uint64_t callee;
    uint16_t parent;  // as Place.inlined
    uint8_t frame;    // a FrameKind
} InlinedCall;

typedef VEC(InlinedCall) InlinedCalls;

// `inlined` is as in Place. A function's own frame is real.
static inline FrameKind frame_kind(const InlinedCalls *calls, uint16_t inlined)
{
    return inlined ? calls->items[inlined - 1].frame : FRAME_REAL;
}

// Whose unwind rows hold in that context.
static inline uint16_t frame_context(const InlinedCalls *calls, uint16_t inlined)
{
    return frame_kind(calls, inlined) == FRAME_NONE ? calls->items[inlined - 1].parent : inlined;
}

// What an unwinder needs of a function, beside rows and sites.
typedef struct {
    const Function *function;
    const Cie *cie;
    bool has_lsda;
    Lsda lsda;  // actions and types
} FrameOwner;

typedef struct {
    Code code;
    Form form;  // its operands and effects
    uint8_t role;
    Ref ref;
    Place place;
} Op;

typedef enum {
    FRAGMENT_HOT,
    FRAGMENT_COLD,
    FRAGMENT_COUNT
} FragmentKind;

typedef VEC(Op) Ops;

typedef struct {
    Ops ops;
    uint64_t address;      // of an exit
    uint32_t next, taken;  // as in Block
    uint32_t table;        // of a hub
    uint8_t kind;          // a BlockKind
    uint8_t condition, branch_role;
    const Insn *rigid;  // the branch, if it has only its own form
    Place start, branch;
    Place leaving;  // on the way to `next`, if that is an exit
    uint64_t count, next_count, taken_count;
    bool is_join;  // several edges lead here; copy_settle finds them
    uint8_t fragment;
    uint8_t alignment, max_padding;  // in bytes; no alignment if it would take more than that
} Node;

typedef struct {
    const JumpTable *table;
    U32Vec entries;  // a node for each target
    U64Vec counts;   // by entry; where entries share a target, the first has the count
    Range labels;    // for TABLE_LABELS: the addresses that can be translated
} Clone;

// One Copy serves for many functions in turn and keeps its memory between them.
typedef struct {
    Cfg *cfg;
    VEC(Node) nodes;
    uint32_t entry;        // for calls from other copies
    uint32_t outer_entry;  // for the jump at the old address
    U32Vec pads, actions;  // by site: the Cfg's, then those of inlined calls. A pad may be NONE.
    VEC(Clone) clones;     // one for each of the Cfg's tables
    U32Vec order;          // the nodes to emit
    InlinedCalls inlined;
    VEC(FrameOwner) owners;  // by Place.inlined
    uint8_t alignment;       // of the hot fragment
    VEC(Ops) spare_ops;      // emptied, for the next nodes
    bool is_debugged;  // debug information is kept, so every call needs a frame and no code a twin
    const FunctionCounts *counts;  // NULL without a profile
    const char *problem;           // the first fault that was found in its structure
} Copy;

// Both calls release what the last function left.
void copy_start(Copy *copy, Cfg *cfg);
void copy_deinit(Copy *copy);

Place place_of_step(const Step *step);
// The instruction as a copy holds it.
Op op_of_step(const Step *step);
Op op_of_code(const Copy *copy, Code code, Role role, Ref ref, Place place);
void copy_add_owner(Copy *copy, FrameOwner owner);

static inline Node *copy_node(const Copy *copy, uint32_t index)
{
    return &copy->nodes.items[index];
}

// An empty vector, with room if the last function left one.
Ops copy_new_ops(Copy *copy);
// Adding a node moves the others in memory.
uint32_t copy_add_node(Copy *copy, Place start, uint32_t next);
// Moves the ops from `at` on, and the node's edges, to a new node that follows it.
uint32_t copy_split_node(Copy *copy, uint32_t index, size_t at);
// The same for the ops after `at`, a call that may be the last.
uint32_t copy_split_after(Copy *copy, uint32_t index, size_t at);
// The state on an edge.
Place copy_edge_place(const Copy *copy, const Node *from, bool taken);
// The index of the node's op that copies the instruction at `origin`.
size_t node_find_op(const Node *node, uint64_t origin);
void node_insert_op(Node *node, size_t at, Op op);
uint32_t node_size(const Node *node);

// value * part / whole, without overflow.
static inline uint64_t scale_count(uint64_t value, uint64_t part, uint64_t whole)
{
    return whole ? (uint64_t)((unsigned __int128)value * MIN(part, whole) / whole) : 0;
}

// Appends inserted code to a node, and keeps track of what it has pushed.
typedef struct {
    Copy *copy;
    uint32_t node;
    Place place;
} Probe;

void probe_add(Probe *probe, Code code);
void probe_add_ref(Probe *probe, Code code, RefKind kind, uint64_t target);
// Ends the node with a branch to a new one, which is returned. The probe goes on in another.
Probe probe_branch(Probe *probe, uint8_t condition);

// Appends the nodes that control can go to from this one, landing pads and return points aside.
void node_successors(const Copy *copy, const Node *node, U32Vec *out);
// The node that the op's exceptions go to, or NONE.
static inline uint32_t op_pad(const Copy *copy, const Op *op)
{
    return op->place.site == NONE ? NONE : copy->pads.items[op->place.site];
}

// Drops the nodes that nothing reaches from `order`.
void copy_drop_unreached(Copy *copy);
