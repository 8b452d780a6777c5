#include "trace/collect/catalog.h"

#include "base/hash.h"
#include "os/file.h"

enum {
    WINDOWS_A_SECOND = 10,
    MAX_USER_NAMES = 1 << 18,
    MAX_PLACES = 1 << 22,
};

void traced_file_deinit(TracedFile *file)
{
    free(file->original);
    free(file->copy);
    string_vec_free(&file->links);
    VEC_EACH (function, &file->functions)
        free(function->name);
    VEC_FREE(&file->functions);
    VEC_FREE(&file->origins);
}

static uint32_t add_module(Trace *trace, const char *path)
{
    for (uint32_t i = 0; i < trace->modules.count; i++)
        if (strcmp(trace->modules.items[i].path, path) == 0 ||
            file_is_same(trace->modules.items[i].path, path))
            return i;
    VEC_PUSH(&trace->modules, {xstrdup(path), identity_of_file(path)});
    return (uint32_t)trace->modules.count - 1;
}

void catalog_init(Catalog *catalog, Trace *trace, Session *session, const TraceClock *clock,
                  const TracedFiles *files, const char *mirror, uint64_t mute_rate)
{
    *catalog = (Catalog){trace, session, clock, files, .mirror = mirror};
    catalog->mute_calls = mute_rate ? (uint32_t)MAX(mute_rate / WINDOWS_A_SECOND, 2) : 0;
    memset(catalog->library_names, 0xff, sizeof catalog->library_names);
    VEC_PUSH(&catalog->muted, NONE);
    // So the traced files are the first modules, in order.
    VEC_EACH (file, files) {
        VEC_PUSH(&trace->modules, {xstrdup(file->original), identity_of_file(file->original)});
        VEC_EACH (function, &file->functions)
            VEC_PUSH(&catalog->functions,
                     {.name = NONE, .frame_bytes = function->frame_bytes, .muted_at = UINT64_MAX});
    }
}

void catalog_deinit(Catalog *catalog)
{
    VEC_FREE(&catalog->functions);
    VEC_FREE(&catalog->muted);
    map_deinit(&catalog->user_names);
    map_deinit(&catalog->modules);
    map_deinit(&catalog->places);
}

static uint32_t add_name(Trace *trace, const char *text, uint8_t group, uint8_t act, uint32_t place)
{
    VEC_PUSH(&trace->names, {xstrdup(text), group, act, .place = place});
    return (uint32_t)trace->names.count - 1;
}

static uint32_t add_function(Catalog *catalog, size_t number)
{
    const TracedFile *file = catalog->files->items;
    for (; number >= file->functions.count; file++)
        number -= file->functions.count;
    const TracedFunction *function = &file->functions.items[number];
    Trace *trace = catalog->trace;
    VEC_PUSH(&trace->places, {(uint32_t)(file - catalog->files->items), function->address});
    return add_name(trace, function->name, GROUP_FUNCTIONS, ACT_FUNCTION,
                    (uint32_t)trace->places.count - 1);
}

void catalog_review_function(Catalog *catalog, uint32_t number, uint64_t time)
{
    FunctionState *function = &catalog->functions.items[number];
    if (function->name == NONE) {
        function->name = add_function(catalog, number);
        function->window_start = time;
        return;
    }
    bool is_frequent = time < function->window_start + 1000000000 / WINDOWS_A_SECOND;
    if (is_frequent && catalog->mute_calls && function->muted_at == UINT64_MAX &&
        catalog->muted.count <= MAX_MUTED) {
        // Every exit before this time has been recorded.
        function->muted_at = clock_now(catalog->clock);
        __atomic_store_n(&session_mutes(catalog->session)[number], (uint16_t)catalog->muted.count,
                         __ATOMIC_SEQ_CST);
        VEC_PUSH(&catalog->muted, function->name);
    }
    function->calls = 0;
    function->window_start = time;
}

static uint32_t user_name(Catalog *catalog, TraceAct act, const char *text)
{
    if (catalog->user_names.count >= MAX_USER_NAMES &&
        !map_find(&catalog->user_names, key_of_text(text) + act))
        text = "(other names)";
    uint64_t *name = map_at(&catalog->user_names, key_of_text(text) + act);
    if (!*name)
        *name = add_name(catalog->trace, text, GROUP_USER, act, NONE) + 1;
    return (uint32_t)*name - 1;
}

uint32_t catalog_name(Catalog *catalog, LibraryCall call, const char *text)
{
    const LibraryCallInfo *info = &library_calls[call];
    if (info->group == GROUP_USER)
        return user_name(catalog, info->act, text);
    if (catalog->library_names[call] == NONE)
        catalog->library_names[call] =
            add_name(catalog->trace, info->name, info->group, info->act, NONE);
    return catalog->library_names[call];
}

static uint32_t module_seen_at(Catalog *catalog, const char *seen)
{
    uint64_t *module = map_at(&catalog->modules, key_of_text(seen));
    if (!*module) {
        size_t prefix = catalog->mirror ? strlen(catalog->mirror) : 0;
        const char *path =
            prefix && strncmp(seen, catalog->mirror, prefix) == 0 ? seen + prefix : seen;
        char *real = realpath(path, NULL);
        *module = add_module(catalog->trace, real ? real : path) + 1;
        free(real);
    }
    return (uint32_t)*module - 1;
}

// A return address belongs with the instruction before it.
static uint64_t original_address(const TracedFile *file, uint64_t address)
{
    size_t after = VEC_LOWER_BOUND(&file->origins, address);
    const CodeOrigin *origin = after ? &file->origins.items[after - 1] : NULL;
    return origin ? origin->origin + (address - origin->address) : address;
}

uint32_t catalog_place_in_file(Catalog *catalog, const char *path, uint64_t address)
{
    Trace *trace = catalog->trace;
    TracePlace place = {module_seen_at(catalog, path), address};
    if (place.module < catalog->files->count)
        place.address = original_address(&catalog->files->items[place.module], place.address);
    if (trace->places.count >= MAX_PLACES)
        return NONE;
    // The keys of words have PLACE_BIT.
    uint64_t key = ((uint64_t)place.module << PLACE_MODULE_SHIFT ^ place.address) & ~PLACE_BIT;
    return VEC_INTERN(&trace->places, &catalog->places, key, place);
}

const char *catalog_file_behind(Catalog *catalog, const char *path)
{
    uint32_t module = module_seen_at(catalog, path);
    return module < catalog->files->count ? catalog->files->items[module].copy : path;
}

uint64_t catalog_place(Catalog *catalog, uint64_t word)
{
    uint64_t slot = (word & ~PLACE_BIT) >> PLACE_MODULE_SHIFT;
    if (!(word & PLACE_BIT) || slot >= MAX_MODULE_SLOTS)
        return word & ~PLACE_BIT;
    const uint64_t *known = map_find(&catalog->places, word);
    if (known)
        return *known;
    const ModuleSlot *shared = &catalog->session->modules[slot];
    char *seen = xformat("%.*s", (int)sizeof shared->path, shared->path);
    uint32_t place =
        catalog_place_in_file(catalog, seen, word % ((uint64_t)1 << PLACE_MODULE_SHIFT));
    free(seen);
    return place == NONE ? word & ~PLACE_BIT
                         : (*map_at(&catalog->places, word) = value_of_place(place));
}
