#include "trace/summary/descriptors.h"

#include "base/hash.h"
#include "base/map.h"

#include <inttypes.h>

enum {
    MAX_FILES = 1 << 16,  // any more are "other files"
    STANDARD_STREAMS = 3,
};

// A process begins as a copy of its parent, or ends.
typedef struct {
    uint64_t time;
    uint32_t pid;
    uint32_t parent;  // NONE at its end
} Turn;

// Each map holds 1 more than an index, or 0.
struct Descriptors {
    const Trace *trace;
    StringVec *files;
    Map files_by_text, files_by_number, tables_by_pid;
    VEC(Map) tables;  // files, by descriptor
    VEC(Turn) turns;
    size_t turns_taken;
    U32Vec *open_calls;  // by thread: their files
    uint32_t fork_name, start_name;
};

static uint32_t file_named(Descriptors *descriptors, const char *text)
{
    StringVec *files = descriptors->files;
    if (files->count >= MAX_FILES && !map_find(&descriptors->files_by_text, key_of_text(text)))
        text = "other files";
    return VEC_INTERN(files, &descriptors->files_by_text, key_of_text(text), xstrdup(text));
}

// For a descriptor whose opening was not seen.
static uint32_t file_numbered(Descriptors *descriptors, uint64_t fd)
{
    static const char *const standard[] = {"standard input", "standard output", "standard error"};
    uint64_t *known = map_at(&descriptors->files_by_number, fd);
    if (!*known) {
        char *text = fd < STANDARD_STREAMS ? xstrdup(standard[fd])
                     : (int64_t)fd < 0     ? xstrdup("")
                                           : xformat("fd %" PRIu64, fd);
        *known = file_named(descriptors, text) + 1;
        free(text);
    }
    return (uint32_t)*known - 1;
}

// The pointer lasts until the next call.
static Map *table_of(Descriptors *descriptors, uint32_t pid)
{
    uint32_t number = VEC_INTERN(&descriptors->tables, &descriptors->tables_by_pid, pid, {0});
    return &descriptors->tables.items[number];
}

// Gives the process its parent's descriptors below `limit`, in place of its own.
static void inherit(Descriptors *descriptors, uint32_t pid, uint32_t parent, uint64_t limit)
{
    Map copy = {0};
    const Map *from = parent == NONE ? &(Map){0} : table_of(descriptors, parent);
    for (size_t i = 0; i < from->capacity; i++)
        if (from->slots[i].used && from->slots[i].value && from->slots[i].key < limit)
            *map_at(&copy, from->slots[i].key) = from->slots[i].value;
    Map *table = table_of(descriptors, pid);
    map_deinit(table);
    *table = copy;
}

static void take_turns(Descriptors *descriptors, uint64_t time)
{
    for (; descriptors->turns_taken < descriptors->turns.count; descriptors->turns_taken++) {
        Turn turn = descriptors->turns.items[descriptors->turns_taken];
        if (turn.time > time)
            break;
        inherit(descriptors, turn.pid, turn.parent, UINT64_MAX);
    }
}

// Another thread may be given a descriptor before the call that closes it has returned.
static uint32_t begin_call(Descriptors *descriptors, Map *table, const TraceEvent *event,
                           TraceAct act)
{
    if (act == ACT_OPEN || act == ACT_PIPE)
        return NONE;
    if (act == ACT_POLL || event->began_unseen)
        return file_named(descriptors, "");
    uint64_t *known = map_find(table, event->object);
    if (!known || !*known)
        return file_numbered(descriptors, event->object);
    uint32_t file = (uint32_t)*known - 1;
    if (act == ACT_CLOSE)
        *known = 0;
    return file;
}

// A copy of "fd 10" is better known by its own number: a shell restores its output like that.
static bool is_only_a_number(Descriptors *descriptors, const TraceEvent *event, uint32_t file)
{
    const uint64_t *numbered = map_find(&descriptors->files_by_number, event->object);
    return event->object >= STANDARD_STREAMS && numbered && *numbered == file + 1;
}

static uint32_t end_call(Descriptors *descriptors, Map *table, const TraceEvent *event,
                         uint32_t file)
{
    const TraceName *name = &descriptors->trace->names.items[event->name];
    if (file == NONE)
        file = file_named(descriptors, *event->text ? event->text : name->text);
    if (event->ending != ENDED_BY_RETURN || event->result < 0)
        return file;
    if (name->act == ACT_OPEN || name->act == ACT_ACCEPT)
        *map_at(table, (uint64_t)event->result) = file + 1;
    if (name->act == ACT_DUPLICATE)
        *map_at(table, (uint64_t)event->result) =
            event->began_unseen || is_only_a_number(descriptors, event, file) ? 0 : file + 1;
    if (name->act == ACT_PIPE) {
        *map_at(table, event->object) = file + 1;
        *map_at(table, event->detail) = file + 1;
    }
    return file;
}

uint32_t descriptors_add(Descriptors *descriptors, const TraceEvent *event)
{
    const TraceName *name = &descriptors->trace->names.items[event->name];
    uint32_t pid = descriptors->trace->threads.items[event->thread].pid;
    take_turns(descriptors, event->time);
    // The trace does not say which of the others the exec has closed.
    if (event->name == descriptors->start_name)
        inherit(descriptors, pid, pid, STANDARD_STREAMS);
    if (name->group != GROUP_IO)
        return NONE;
    Map *table = table_of(descriptors, pid);
    U32Vec *open = &descriptors->open_calls[event->thread];
    if (event->kind != EVENT_END)
        VEC_PUSH(open, begin_call(descriptors, table, event, name->act));
    return event->kind == EVENT_BEGIN ? NONE : end_call(descriptors, table, event, VEC_POP(open));
}

static uint32_t process_event_named(const Trace *trace, const char *text)
{
    VEC_EACH (name, &trace->names)
        if (name->group == GROUP_PROCESS && strcmp(name->text, text) == 0)
            return (uint32_t)(name - trace->names.items);
    return NONE;
}

static bool note_fork(void *context, const TraceEvent *event)
{
    Descriptors *descriptors = context;
    if (event->name == descriptors->fork_name && event->kind != EVENT_BEGIN && event->result > 0)
        VEC_PUSH(&descriptors->turns, {event->time - event->duration, (uint32_t)event->result,
                                       descriptors->trace->threads.items[event->thread].pid});
    return true;
}

// This takes a pass of its own, since a child may run before the fork returns its id.
static Error *find_turns(Descriptors *descriptors)
{
    const Trace *trace = descriptors->trace;
    if (descriptors->fork_name == NONE)
        return NULL;
    TRY(trace_read(trace, NONE, note_fork, descriptors));
    VEC_EACH (thread, &trace->threads)
        if (thread->tid == thread->pid)
            VEC_PUSH(&descriptors->turns, {thread->end + 1, thread->pid, NONE});
    VEC_SORT(&descriptors->turns, compare_by_key);
    return NULL;
}

Error *descriptors_create(const Trace *trace, StringVec *files, Descriptors **descriptors)
{
    Descriptors *made = xcalloc(1, sizeof *made);
    *made =
        (Descriptors){trace, files, .open_calls = xcalloc(trace->threads.count + 1, sizeof(U32Vec)),
                      .fork_name = process_event_named(trace, "fork"),
                      .start_name = process_event_named(trace, "program_start")};
    Error *error = find_turns(made);
    if (error)
        descriptors_destroy(made);
    *descriptors = error ? NULL : made;
    return error;
}

void descriptors_destroy(Descriptors *descriptors)
{
    if (!descriptors)
        return;
    map_deinit(&descriptors->files_by_text);
    map_deinit(&descriptors->files_by_number);
    map_deinit(&descriptors->tables_by_pid);
    VEC_EACH (table, &descriptors->tables)
        map_deinit(table);
    VEC_FREE(&descriptors->tables);
    VEC_FREE(&descriptors->turns);
    for (size_t i = 0; i < descriptors->trace->threads.count; i++)
        VEC_FREE(&descriptors->open_calls[i]);
    free(descriptors->open_calls);
    free(descriptors);
}
