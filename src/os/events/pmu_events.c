// A PMU's folder in sysfs describes its events in two steps. `events/NAME` holds terms, such as
// "event=0x3c,umask=1", and `format/TERM` says which bits take a term's value, such as
// "config:0-7,32-35".
#include "os/events/sources.h"
#include "os/sysfs.h"

#include <fnmatch.h>
#include <math.h>

typedef struct {
    const Pmu *pmu;
    NamedEvent *event;
    struct perf_event_attr *attr;
    StringVec missing;  // terms whose values are left to the user
} Encoding;

static __u64 *config_field(struct perf_event_attr *attr, const char *name)
{
    if (strcmp(name, "config") == 0)
        return &attr->config;
    if (strcmp(name, "config1") == 0)
        return &attr->config1;
    return strcmp(name, "config2") == 0 ? &attr->config2 : NULL;
}

static Error *spread_bits(Encoding *encoding, const char *term, char *format, uint64_t value)
{
    char *ranges = format;
    __u64 *field = config_field(encoding->attr, strsep(&ranges, ":"));
    U32Vec bits = {0};
    bool understood = field && ranges && parse_ranges(ranges, 64, &bits);
    for (size_t i = 0; understood && i < bits.count; i++, value >>= 1)
        *field = (*field & ~(1ULL << bits.items[i])) | (value & 1) << bits.items[i];
    size_t width = bits.count;
    VEC_FREE(&bits);
    if (!understood)
        return error_new("%s/format/%s is not understood", encoding->pmu->folder, term);
    return value ? error_new("the value of '%s' must fit in %zu bits", term, width) : NULL;
}

static Error *set_term(Encoding *encoding, const char *term, const char *text)
{
    uint64_t value = 1;
    if (text && strcmp(text, "?") == 0) {
        VEC_PUSH(&encoding->missing, xstrdup(term));
        return NULL;
    }
    if (text && !parse_number(text, &value))
        return error_new("the value of '%s' is not a number", term);
    __u64 *field = config_field(encoding->attr, term);
    if (field) {
        *field = value;
        return NULL;
    }
    char *format = sysfs_line("%s/format/%s", encoding->pmu->folder, term);
    if (!format)
        return error_new("%s has no event or term '%s'", encoding->pmu->name, term);
    Error *error = spread_bits(encoding, term, format, value);
    free(format);
    return error;
}

// The files with a dot describe the events, and are none themselves.
static void list_aliases(const Pmu *pmu, StringVec *aliases)
{
    StringVec files = {0};
    sysfs_list(&files, "%s/events", pmu->folder);
    VEC_EACH (file, &files)
        if (!strchr(*file, '.'))
            VEC_PUSH(aliases, xstrdup(*file));
    string_vec_free(&files);
}

// The name as sysfs spells it, or NULL. The caller frees it.
static char *find_alias(const Pmu *pmu, const char *name)
{
    StringVec aliases = {0};
    list_aliases(pmu, &aliases);
    char *found = NULL;
    VEC_EACH (alias, &aliases)
        if (!found && strcasecmp(*alias, name) == 0)
            found = xstrdup(*alias);
    string_vec_free(&aliases);
    return found;
}

static Error *set_alias(Encoding *encoding, const char *alias)
{
    const char *folder = encoding->pmu->folder;
    NamedEvent *event = encoding->event;
    char *scale = sysfs_line("%s/events/%s.scale", folder, alias);
    double factor = scale ? strtod(scale, NULL) : 1;
    event->scale = isfinite(factor) && factor > 0 ? factor : 1;
    free(scale);
    free(event->unit);
    event->unit = sysfs_line("%s/events/%s.unit", folder, alias);

    char *terms = sysfs_line("%s/events/%s", folder, alias);
    Error *error = terms ? NULL : error_new("cannot read %s/events/%s", folder, alias);
    for (char *rest = terms; rest && !error;) {
        char *value = strsep(&rest, ",");
        const char *term = strsep(&value, "=");
        // Some events suggest a sampling period, which is no part of their code.
        if (strcmp(term, "period") != 0)
            error = set_term(encoding, term, value);
    }
    free(terms);
    return error;
}

// As in "cpu_atom/cycles/". False if `name` is no generic event of the cores.
static bool set_generic(Encoding *encoding, const char *name)
{
    NamedEvent generic = {0};
    Pmus only = {(Pmu *)encoding->pmu, 1, 1};
    if (encoding->pmu->is_core)
        find_generic_event(&only, name, &generic);
    bool found = generic.codes.count && generic.codes.items[0].attr.type != PERF_TYPE_SOFTWARE;
    if (found)
        *encoding->attr = generic.codes.items[0].attr;
    named_event_deinit(&generic);
    return found;
}

static Error *set_users_term(Encoding *encoding, const char *term, const char *value)
{
    if (value && *value && strcmp(term, "name") == 0) {
        free(encoding->event->name);
        encoding->event->name = xstrdup(value);
        return NULL;
    }
    char *alias = value ? NULL : find_alias(encoding->pmu, term);
    if (alias) {
        Error *error = set_alias(encoding, alias);
        free(alias);
        return error;
    }
    if (!value && set_generic(encoding, term))
        return NULL;
    VEC_EACH (missing, &encoding->missing)
        if (strcmp(*missing, term) == 0)
            **missing = '\0';
    return set_term(encoding, term, value);
}

static Error *encode(const Pmu *pmu, const char *text, NamedEvent *event)
{
    Encoding encoding = {pmu, event, .attr = &event_add_code(event, pmu, pmu->type, 0)->attr};
    char *terms = xstrdup(text);
    Error *error = NULL;
    for (char *rest = terms; rest && !error;) {
        char *value = strsep(&rest, ",");
        const char *term = strsep(&value, "=");
        error = set_users_term(&encoding, term, value);
    }
    VEC_EACH (missing, &encoding.missing)
        if (!error && **missing)
            error = error_new("needs a value, as in %s/%s,%s=0/", pmu->name, text, *missing);
    string_vec_free(&encoding.missing);
    free(terms);
    return error;
}

// "imc" and "uncore_imc" both stand for uncore_imc_0, uncore_imc_1 and so on.
static bool is_named(const char *name, const char *typed)
{
    if (fnmatch(typed, name, 0) == 0)
        return true;
    size_t length = strlen(typed);
    if (strncmp(name, typed, length) != 0 || name[length] != '_')
        return false;
    uint64_t number = 0;
    return parse_number(name + length + 1, &number);
}

static Error *find_in_named_pmus(const Pmus *pmus, const char *typed, const char *terms,
                                 NamedEvent *event)
{
    VEC_EACH (pmu, pmus) {
        const char *short_name = pmu->name + (strncmp(pmu->name, "uncore_", 7) == 0 ? 7 : 0);
        if (is_named(pmu->name, typed) || is_named(short_name, typed))
            TRY(encode(pmu, terms, event));
    }
    // One list of events should serve on many machines, so this is no error.
    if (!event->codes.count)
        event->unavailable = xformat("this machine has no PMU named %s", typed);
    return NULL;
}

Error *find_pmu_event(const Pmus *pmus, const char *name, NamedEvent *event)
{
    if (strchr(name, '/')) {
        char *pmu = xstrdup(name);
        char *rest = pmu;
        strsep(&rest, "/");
        const char *terms = strsep(&rest, "/");
        Error *error = rest && !*rest && *pmu && *terms
                           ? find_in_named_pmus(pmus, pmu, terms, event)
                           : error_new("should look like pmu/event=0x3c,umask=1/");
        free(pmu);
        return error;
    }
    VEC_EACH (pmu, pmus) {
        char *alias = find_alias(pmu, name);
        Error *error = alias ? encode(pmu, alias, event) : NULL;
        free(alias);
        TRY(error);
    }
    return NULL;
}

void list_pmu_events(EventCatalog *catalog)
{
    Pmus pmus = {0};
    pmus_read(&pmus);
    VEC_EACH (pmu, &pmus) {
        StringVec aliases = {0};
        list_aliases(pmu, &aliases);
        VEC_EACH (alias, &aliases) {
            char *terms = sysfs_line("%s/events/%s", pmu->folder, *alias);
            event_catalog_add(catalog, xformat("%s/%s/", pmu->name, *alias), "pmu", terms);
            free(terms);
        }
        string_vec_free(&aliases);
    }
    pmus_deinit(&pmus);
}
