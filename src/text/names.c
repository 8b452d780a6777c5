#include "text/names.h"

#include "base/memory.h"

// libiberty declares these too.
#define xcalloc libiberty_xcalloc
#define xstrdup libiberty_xstrdup
#include <libiberty/demangle.h>
#undef xcalloc
#undef xstrdup

#include <ctype.h>
#include <inttypes.h>
#include <unistr.h>

#define COPY_SUFFIX "__fdpr_"
// A mangled name can be followed only by the suffixes of clones. gdb takes a clone for one more
// entry to the function, and plants breakpoints there, unless it is a cold one.
#define CLONE_MARK ".cold."
#define MODULE_MARK "_MOD_"
// The demangler takes some hundred bytes of stack for each, so by default it stops at 1,024.
#define MAX_MANGLED_BYTES 16384

// gfortran writes __module_MOD_procedure, and lowers the case of both names.
static const char *module_mark(const char *symbol)
{
    if (!starts_with(symbol, "__"))
        return NULL;
    const char *upper = symbol + strspn(symbol, "abcdefghijklmnopqrstuvwxyz0123456789_.");
    return upper > symbol + 3 && starts_with(upper - 1, MODULE_MARK) ? upper - 1 : NULL;
}

// gfortran adds an underscore to external procedures, and a number to contained ones.
bool may_be_fortran(const char *symbol)
{
    size_t length = strspn(symbol, "abcdefghijklmnopqrstuvwxyz0123456789_");
    if (!islower((unsigned char)symbol[0]) || (symbol[length] && symbol[length] != '.'))
        return starts_with(symbol, FORTRAN_MAIN);
    return symbol[length - 1] == '_' ||
           (symbol[length] && isdigit((unsigned char)symbol[length + 1]));
}

Mangling mangling_of(const char *symbol)
{
    char *rust = rust_demangle(symbol, 0);
    bool is_rust = rust != NULL;
    free(rust);
    if (is_rust)
        return MANGLING_RUST;
    if (starts_with(symbol, "_Z"))
        return MANGLING_CXX;
    return module_mark(symbol) ? MANGLING_FORTRAN : MANGLING_NONE;
}

// libiberty stops at the first escape of Rust's older mangling that is not for ASCII.
static void finish_rust_escapes(char *name)
{
    static const char codes[] = "$SP$$BP$$RF$$LT$$GT$$LP$$RP$", signs[] = "@*&<>()";
    char *to = strchr(name, '$');
    for (char *from = to; from && *from;) {
        char *end = from;
        uint32_t letter = starts_with(from, "$u") ? (uint32_t)strtoul(from + 2, &end, 16) : 0;
        size_t code = 0;
        while (signs[code] && strncmp(from, codes + 4 * code, 4) != 0)
            code++;
        int size = letter && *end == '$' ? u8_uctomb((uint8_t *)to, letter, (int)(end - from)) : 0;
        if (size > 0) {
            to += size;
            from = end + 1;
        } else if (signs[code] || starts_with(from, "$C$")) {
            *to++ = signs[code] ? signs[code] : ',';
            from += signs[code] ? 4 : 3;
        } else if (starts_with(from, "..")) {
            to = mempcpy(to, "::", 2);
            from += 2;
        } else {
            *to++ = *from++;
        }
    }
    if (to)
        *to = '\0';
}

static char *demangle(const char *symbol, int flags)
{
    const char *mark = module_mark(symbol);
    if (mark)
        return xformat("%.*s::%s", (int)(mark - symbol - 2), symbol + 2,
                       mark + strlen(MODULE_MARK));
    // Rust's older names are also valid C++ names, so Rust goes first.
    char *name = rust_demangle(symbol, flags);
    if (name)
        finish_rust_escapes(name);
    flags |= strlen(symbol) <= MAX_MANGLED_BYTES ? DMGL_NO_RECURSE_LIMIT : 0;
    return name ? name : cplus_demangle_v3(symbol, flags);
}

static bool takes_clone_mark(const char *symbol)
{
    return starts_with(symbol, "_Z") || starts_with(symbol, "_RN");
}

char *part_symbol(const char *symbol, const char *part)
{
    return xformat("%s%s" COPY_SUFFIX "%s", symbol, takes_clone_mark(symbol) ? CLONE_MARK : "",
                   part);
}

// The length of the function's symbol, in one that has hone's suffix at `ours`.
static size_t stem_before(const char *symbol, const char *ours)
{
    size_t length = (size_t)(ours - symbol);
    size_t mark = strlen(CLONE_MARK);
    bool is_marked =
        takes_clone_mark(symbol) && length > mark && starts_with(ours - mark, CLONE_MARK);
    return is_marked ? length - mark : length;
}

char *display_name(const char *symbol, uint64_t address)
{
    if (!symbol)
        return xformat("fn_%" PRIx64, address);
    // No demangler knows a symbol's version.
    const char *ours = strstr(symbol, COPY_SUFFIX);
    size_t length = ours ? stem_before(symbol, ours) : strcspn(symbol, "@");
    char *mangled = xstrdup(symbol);
    mangled[length] = 0;
    char *stem = demangle(mangled, DMGL_PARAMS | DMGL_ANSI);
    char *name = xformat("%s%s", stem ? stem : mangled, ours ? ours : symbol + length);
    free(stem);
    free(mangled);
    return name;
}

char *bare_name(const char *symbol)
{
    char *mangled = xstrdup(symbol);
    mangled[strcspn(symbol, "@")] = 0;
    char *name = strstr(symbol, COPY_SUFFIX) ? NULL : demangle(mangled, DMGL_ANSI);
    if (name)
        free(mangled);
    else
        name = mangled;
    if (!starts_with(symbol, "_Z") && name[0])
        name[1 + strcspn(name + 1, ".")] = 0;
    return name;
}

size_t split_symbol_stem(const char *symbol)
{
    const char *ours = strstr(symbol, COPY_SUFFIX);
    if (ours)
        return stem_before(symbol, ours);
    const char *section = strstr(symbol, ".__part.");  // of Clang's -fbasic-block-sections
    if (section)
        return (size_t)(section - symbol);
    const char *dot = strrchr(symbol, '.');
    bool is_piece =
        dot && (strcmp(dot, ".cold") == 0 || strcmp(dot, ".warm") == 0 || strcmp(dot, ".eh") == 0);
    return is_piece ? (size_t)(dot - symbol) : 0;
}

bool is_stand_in_name(const char *name)
{
    return strstr(name, COPY_SUFFIX) || strstr(name, "@plt");
}

bool is_old_body_symbol(const char *symbol)
{
    return strstr(symbol, COPY_SUFFIX "old") != NULL;
}

bool is_copy_part_symbol(const char *symbol)
{
    return strstr(symbol, COPY_SUFFIX) && !is_old_body_symbol(symbol);
}

bool is_later_part_symbol(const char *symbol)
{
    return symbol && strstr(symbol, ".part.");
}
