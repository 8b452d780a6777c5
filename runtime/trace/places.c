// Turns run-time addresses into places in files, which outlast the process.
#include "../system.h"
#include "preload.h"

#include <link.h>
#include <string.h>

uint64_t page_cache[PAGE_CACHE_SLOTS];
uint64_t place_offsets[MAX_LOADED_MODULES];

// Index 0 stands for no module. An entry never changes, but to be forgotten.
static const struct link_map *loaded[MAX_LOADED_MODULES];
static uint64_t loaded_addresses[MAX_LOADED_MODULES];  // any one within each
static uint32_t loaded_count = 1;

const struct link_map *module_at(uint64_t address)
{
#ifdef DLFO_STRUCT_HAS_EH_DBASE
    struct dl_find_object found;
    if (_dl_find_object && _dl_find_object((void *)address, &found) == 0)
        return found.dlfo_link_map;
#endif
    return NULL;
}

// `path` starts as zeros.
static void write_path(const char *name, char *path, size_t size)
{
    if (!*name) {
        SYSTEM_CALL(readlinkat, AT_FDCWD, "/proc/self/exe", path, size - 1);
        return;
    }
    long folder = *name == '/' ? 0 : SYSTEM_CALL(getcwd, path, size - 1);
    size_t at = folder > 0 ? (size_t)folder : 0;
    if (at)
        path[at - 1] = '/';
    while (*name && at < size - 1)
        path[at++] = *name++;
}

// MAX_MODULE_SLOTS if all are taken.
static uint32_t module_slot(Session *session, const char *name)
{
    ModuleSlot wanted = {0};
    write_path(name, wanted.path, sizeof wanted.path);
    for (uint32_t i = 0; i < MAX_MODULE_SLOTS; i++) {
        ModuleSlot *slot = &session->modules[i];
        uint32_t state = SLOT_FREE;
        if (__atomic_compare_exchange_n(&slot->state, &state, SLOT_CLAIMED, false, __ATOMIC_ACQUIRE,
                                        __ATOMIC_ACQUIRE)) {
            memcpy(slot->path, wanted.path, sizeof slot->path);
            __atomic_store_n(&slot->state, SLOT_LIVE, __ATOMIC_RELEASE);
            return i;
        }
        if (state == SLOT_LIVE && strcmp(slot->path, wanted.path) == 0)
            return i;
    }
    return MAX_MODULE_SLOTS;
}

static uint32_t index_of(const struct link_map *module, uint64_t address)
{
    uint32_t count = __atomic_load_n(&loaded_count, __ATOMIC_RELAXED);
    for (uint32_t i = 1; i < count && i < MAX_LOADED_MODULES; i++)
        if (__atomic_load_n(&loaded[i], __ATOMIC_ACQUIRE) == module)
            return i;
    if (count >= MAX_LOADED_MODULES)
        return 0;
    uint64_t slot = module_slot(preload_link.session, module->l_name);
    uint32_t index = __atomic_fetch_add(&loaded_count, 1, __ATOMIC_RELAXED);
    if (index >= MAX_LOADED_MODULES)
        return 0;
    if (slot < MAX_MODULE_SLOTS)
        place_offsets[index] = (PLACE_BIT | slot << PLACE_MODULE_SHIFT) - module->l_addr;
    loaded_addresses[index] = address;
    __atomic_store_n(&loaded[index], module, __ATOMIC_RELEASE);
    return index;
}

uint64_t find_place(uint64_t address)
{
    const struct link_map *module = module_at(address);
    uint32_t index = module ? index_of(module, address) : 0;
    uint64_t page = address >> PAGE_SHIFT;
    __atomic_store_n(&page_cache[page % PAGE_CACHE_SLOTS], page << PAGE_SHIFT | index,
                     __ATOMIC_RELEASE);
    return address + place_offsets[index];
}

uint64_t place_if_code(uint64_t word)
{
    const struct link_map *module = word >> 16 && !(word >> 47) ? module_at(word) : NULL;
    return module ? word + place_offsets[index_of(module, word)] : 0;
}

// Another library may come to lie where this one was.
WRAPPER(dlclose)
{
    long r = REAL(dlclose)(ARGUMENTS);
    for (uint32_t i = 1; i < loaded_count && i < MAX_LOADED_MODULES; i++) {
        if (loaded[i] && loaded[i] != module_at(loaded_addresses[i]))
            __atomic_store_n(&loaded[i], NULL, __ATOMIC_RELAXED);
    }
    for (uint32_t i = 0; i < PAGE_CACHE_SLOTS; i++)
        __atomic_store_n(&page_cache[i], 0, __ATOMIC_RELAXED);
    return r;
}
