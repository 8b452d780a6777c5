#include "api/choose.h"

#include "api/module.h"
#include "text/matcher.h"

#include <inttypes.h>
#include <strings.h>

enum {
    MAX_LISTED = 4
};

static Error *ambiguous(const HoneModule *module, const char *name)
{
    Buffer list = {0};
    size_t count = 0;
    for (const HoneFunction *each; (each = hone_function_named(module, name, count)); count++)
        if (count < MAX_LISTED)
            buffer_format(&list, "%s0x%" PRIx64 " %s", count ? ", " : "",
                          hone_function_address(each).value, hone_function_name(each));
    buffer_string(&list, count > MAX_LISTED ? ", ..." : "");
    Error *error = error_new("%s: %zu functions are named %s; give the address of one: %s",
                             hone_module_path(module), count, name, (char *)list.items);
    VEC_FREE(&list);
    return error;
}

Error *choose_function(const HoneModule *module, const char *text, const HoneFunction **function)
{
    HoneFileAddress address;
    if (strncasecmp(text, "0x", 2) == 0 && parse_hex(text, &address.value))
        return error_from_api(hone_function_at(module, address, function));
    *function = hone_function_named(module, text, 0);
    if (*function)
        return hone_function_named(module, text, 1) ? ambiguous(module, text) : NULL;
    return error_new("%s: has no function named %s; it may have been inlined or stripped: see "
                     "'hone inspect --functions'",
                     hone_module_path(module), text);
}

Error *check_analysable(const HoneModule *module)
{
    if (module->outline.program.code.count == 0)
        return error_new("%s: holds debug information but no code; name the program, and give this "
                         "with --debug-file",
                         module->path);
    const char *path = NULL;
    HoneError *error = module->search.file ? hone_module_debug_file(module, &path) : NULL;
    if (hone_error_code(error) != HONE_NO_DEBUG_INFO || !module_debug_file(module)->path)
        return error_from_api(error);
    hone_error_free(error);
    return NULL;
}
