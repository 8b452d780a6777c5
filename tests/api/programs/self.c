// Looks at its own process. The argument is a library that it loads, and then deletes.
#define _GNU_SOURCE
#include <assert.h>
#include <dlfcn.h>
#include <hone/hone.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <unistd.h>

// The sanitizer links a unit of its own ahead of this one.
#ifdef __SANITIZE_ADDRESS__
#define SANITIZER_UNITS 1
#else
#define SANITIZER_UNITS 0
#endif

static HoneProcess *process;

static HoneErrorCode code_of(HoneError *error)
{
    HoneErrorCode code = hone_error_code(error);
    hone_error_free(error);
    return code;
}

static const HoneFunction *function_at(const void *pointer, const char *name)
{
    const HoneModule *module = NULL;
    const HoneFunction *function = NULL;
    HoneFileAddress address;
    HoneRuntimeAddress back;
    assert(!hone_runtime_to_file(process, hone_runtime_address((uintptr_t)pointer), &module,
                                 &address));
    assert(!hone_function_at(module, address, &function));
    assert(strcmp(hone_function_name(function), name) == 0);
    assert(function == hone_function_named(module, name, 0));
    assert(!hone_file_to_runtime(process, module, hone_function_address(function), &back));
    assert(back.value == (uintptr_t)pointer);
    return function;
}

static const int check_sources_line = __LINE__ + 1;
void check_sources(void)
{
    const HoneFunction *function = function_at(check_sources, "check_sources");
    const HoneModule *module = hone_function_module(function);
    assert(module == hone_process_module(process, 0));
    assert(hone_function_language(function) == HONE_LANGUAGE_C);
    const HoneSource *source = NULL;
    assert(!hone_function_source(function, &source) && source->line == check_sources_line);
    const HoneUnit *unit = NULL;
    assert(!hone_unit_at(module, hone_function_address(function), &unit));
    assert(unit == hone_module_unit(module, SANITIZER_UNITS));
    assert(!hone_module_unit(module, SANITIZER_UNITS + 1));
    assert(strcmp(hone_unit_path(unit), source->file) == 0 && hone_unit_range(unit, 0));
    assert(code_of(hone_source_at(module, hone_file_address(UINT64_MAX), &source)) ==
           HONE_OUTSIDE_MODULE);
    assert(!source);
}

static void check_other_modules(void)
{
    const HoneModule *libc =
        hone_function_module(function_at(dlsym(RTLD_NEXT, "getpid"), "getpid"));
    assert(strstr(hone_module_path(libc), "libc.so") && strlen(hone_module_build_id(libc)) == 40);
    const HoneModule *module = NULL;
    HoneFileAddress address;
    assert(code_of(hone_runtime_to_file(process, hone_runtime_address((uintptr_t)&module), &module,
                                        &address)) != HONE_OK);
    HoneRuntimeAddress vdso = hone_runtime_address(getauxval(AT_SYSINFO_EHDR));
    if (vdso.value) {
        assert(!hone_runtime_to_file(process, vdso, &module, &address) && address.value == 0);
        assert(hone_function_named(module, "__vdso_clock_gettime", 0));
    }
}

static void check_refusals(void)
{
    HoneModule *module = NULL;
    HoneProcess *none = NULL;
    HoneRuntimeAddress address;
    assert(code_of(hone_process_open(0x7fffffff, NULL, &none)) == HONE_CANNOT_READ && !none);
    assert(code_of(hone_module_open("missing", NULL, &module)) == HONE_CANNOT_READ && !module);
    assert(code_of(hone_module_open_memory("text", "text", 4, NULL, &module)) == HONE_BAD_FILE);
    assert(code_of(hone_module_open("self", &(HoneOptions){0}, &module)) == HONE_BAD_ARGUMENT);
    // Options from a later version are accepted while they are left zero.
    struct {
        HoneOptions known;
        long later;
    } options = {{.size = sizeof options}, 1};
    assert(code_of(hone_module_open("self", &options.known, &module)) == HONE_BAD_ARGUMENT);
    options.later = 0;
    assert(!hone_module_open("self", &options.known, &module));
    assert(code_of(hone_file_to_runtime(process, module, hone_file_address(0), &address)) ==
           HONE_BAD_ARGUMENT);
    hone_module_close(module);
}

int main(int argc, char **argv)
{
    assert(argc == 2);
    void *total = dlsym(dlopen(argv[1], RTLD_NOW), "total");
    assert(!hone_process_open(0, NULL, &process));
    check_sources();
    check_other_modules();
    check_refusals();
    function_at(total, "total");
    hone_process_close(process);

    // Root can still read it. Others are told why they cannot.
    assert(unlink(argv[1]) == 0 && !hone_process_open(getpid(), NULL, &process));
    const HoneModule *module = NULL;
    HoneFileAddress address;
    HoneError *error =
        hone_runtime_to_file(process, hone_runtime_address((uintptr_t)total), &module, &address);
    if (error)
        assert(strstr(hone_error_message(error), "deleted or replaced"));
    else
        function_at(total, "total");
    hone_error_free(error);
    hone_process_close(process);
}
