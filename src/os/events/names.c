#include "os/events/sources.h"

#include <sys/syscall.h>
#include <unistd.h>

#define MODIFIERS "ukhGHIDpP"

static bool are_modifiers(const char *text)
{
    return *text && !text[strspn(text, MODIFIERS)];
}

// Cuts the modifiers off `name`, and returns them.
static const char *split_modifiers(const char *text, char *name)
{
    const char *slash = strrchr(text, '/');
    const char *colon = strrchr(slash ? slash : text, ':');
    if (colon && are_modifiers(colon + 1) && !is_unit_mask(text, colon + 1)) {
        name[colon - text] = '\0';
        return colon + 1;
    }
    if (slash && are_modifiers(slash + 1)) {
        name[slash + 1 - text] = '\0';
        return slash + 1;
    }
    return "";
}

// The only way to learn it is to ask.
static void choose_most_precise(struct perf_event_attr *attr)
{
    struct perf_event_attr probe = *attr;
    probe.size = sizeof probe;
    probe.disabled = probe.exclude_kernel = probe.exclude_hv = 1;
    probe.sample_period = 1 << 20;
    for (probe.precise_ip = 3; probe.precise_ip > 0; probe.precise_ip--) {
        int fd = (int)syscall(SYS_perf_event_open, &probe, 0, -1, -1, PERF_FLAG_FD_CLOEXEC);
        if (fd >= 0) {
            close(fd);
            break;
        }
    }
    attr->precise_ip = probe.precise_ip;
}

static void modify(struct perf_event_attr *attr, const char *modifiers)
{
    if (strpbrk(modifiers, "ukh")) {
        attr->exclude_user = !strchr(modifiers, 'u');
        attr->exclude_kernel = !strchr(modifiers, 'k');
        attr->exclude_hv = !strchr(modifiers, 'h');
    }
    if (strpbrk(modifiers, "GH")) {
        attr->exclude_guest = !strchr(modifiers, 'G');
        attr->exclude_host = !strchr(modifiers, 'H');
    }
    attr->exclude_idle = strchr(modifiers, 'I') != NULL;
    attr->pinned = strchr(modifiers, 'D') != NULL;
    for (const char *letter = modifiers; *letter; letter++)
        if (*letter == 'p' && attr->precise_ip < 3)
            attr->precise_ip++;
    if (strchr(modifiers, 'P'))
        choose_most_precise(attr);
}

static bool is_found(const NamedEvent *event)
{
    return event->codes.count || event->unavailable;
}

// Otherwise "cycles:x" might pass for a tracepoint.
static Error *check_for_bad_modifier(const Pmus *pmus, const char *name)
{
    const char *colon = strchr(name, ':');
    char *stem = xformat("%.*s", (int)strcspn(name, ":"), name);
    NamedEvent generic = {0};
    find_generic_event(pmus, stem, &generic);
    bool bad = colon && is_found(&generic);
    named_event_deinit(&generic);
    free(stem);
    return bad ? error_new("'%s' is not made of the modifiers " MODIFIERS, colon + 1) : NULL;
}

static Error *find_event(const Pmus *pmus, const char *name, NamedEvent *event)
{
    TRY(check_for_bad_modifier(pmus, name));
    find_generic_event(pmus, name, event);
    if (!is_found(event))
        TRY(find_pmu_event(pmus, name, event));
    // Before libpfm4, which reads every tracepoint for each name that is not its own.
    bool is_sure = is_found(event) || find_tracepoint(name, event);
    if (!is_found(event))
        TRY(find_model_event(pmus, name, event));
    if (!is_found(event) && !is_sure)
        event->unavailable = xstrdup("tracepoints need root, or a readable /sys/kernel/tracing");
    return is_found(event) ? NULL : error_new("no such event; 'hone stat --list' shows them all");
}

Error *event_resolve(const char *text, NamedEvent *event)
{
    *event = (NamedEvent){.name = xstrdup(text), .scale = 1};
    char *name = xstrdup(text);
    const char *modifiers = split_modifiers(text, name);
    Pmus pmus = {0};
    pmus_read(&pmus);
    Error *error = find_event(&pmus, name, event);
    VEC_EACH (code, &event->codes)
        modify(&code->attr, modifiers);
    event->modes_given |= strpbrk(modifiers, "ukh") != NULL;
    pmus_deinit(&pmus);
    free(name);
    return error_prefix(error, "%s", text);
}

static Error *add_event(NamedEvents *events, const char *name, const char *modifiers, bool joins)
{
    bool needs_colon = *modifiers && name[strlen(name) - 1] != '/';
    char *text = xformat("%s%s%s", name, needs_colon ? ":" : "", modifiers);
    NamedEvent event;
    Error *error = event_resolve(text, &event);
    event.group = events->count ? VEC_LAST(events).group + !joins : 0;
    VEC_PUSH(events, event);
    free(text);
    return error;
}

// `group_start` is where the open group begins in `events`, or SIZE_MAX.
static Error *add_matches(NamedEvents *events, const char *text, const char *group_modifiers,
                          size_t group_start)
{
    char *name = xstrdup(text);
    char *modifiers = xformat("%s%s", split_modifiers(text, name), group_modifiers);
    StringVec names = {0};
    if (strpbrk(name, "*?[") && strchr(name, ':'))
        match_tracepoints(name, &names);
    if (!names.count)
        VEC_PUSH(&names, xstrdup(name));
    Error *error = NULL;
    for (size_t i = 0; i < names.count && !error; i++)
        error = add_event(events, names.items[i], modifiers, events->count > group_start);
    string_vec_free(&names);
    free(modifiers);
    free(name);
    return error;
}

// Cuts off the text up to the next comma outside slashes and braces, less its outer spaces.
static char *next_item(char **rest)
{
    char *item = *rest + strspn(*rest, " \t\r\n");
    char *end = item;
    for (bool in_terms = false, in_group = false; *end; end++) {
        if (*end == ',' && !in_terms && !in_group)
            break;
        in_terms ^= *end == '/';
        in_group = *end == '{' || (in_group && *end != '}');
    }
    *rest = *end ? end + 1 : NULL;
    while (end > item && strchr(" \t\r\n", end[-1]))
        end--;
    *end = '\0';
    return item;
}

static Error *add_members(NamedEvents *events, char *list, const char *modifiers, size_t start)
{
    for (char *rest = list; rest;) {
        const char *item = next_item(&rest);
        if (!*item || strpbrk(item, "{}") || *item == ':')
            return error_new("'%s' is not the name of an event", item);
        TRY(add_matches(events, item, modifiers, start));
    }
    return NULL;
}

static Error *add_item(NamedEvents *events, char *item)
{
    if (*item != '{')
        return add_members(events, item, "", SIZE_MAX);
    char *end = strchr(item, '}');
    if (!end || (end[1] && (end[1] != ':' || !are_modifiers(end + 2))))
        return error_new("%s: a group looks like {cycles,instructions} or {...}:u", item);
    *end = '\0';
    return add_members(events, item + 1, end[1] ? end + 2 : "", events->count);
}

Error *event_resolve_list(const char *text, NamedEvents *events)
{
    char *list = xstrdup(text);
    Error *error = NULL;
    for (char *rest = list; rest && !error;)
        error = add_item(events, next_item(&rest));
    free(list);
    return error;
}

void event_catalog_fill(EventCatalog *catalog)
{
    list_generic_events(catalog);
    list_pmu_events(catalog);
    list_model_events(catalog);
    list_tracepoints(catalog);
}
