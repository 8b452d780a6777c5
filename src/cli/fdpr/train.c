// Phase 2: the user's own command, which runs the instrumented file by its name.
#include "cli/fdpr/fdpr.h"

#include "os/file.h"
#include "os/folder.h"
#include "os/watch.h"

// Along PATH, and then in this folder. NULL if there is none.
static char *find_workload(const char *name)
{
    char *here = xformat("./%s", name);
    char *found = find_program(name);
    if (!found && name[0] != '/')
        found = find_program(here);
    free(here);
    return found;
}

// One word that names no program and has spaces is a command line in quotes.
static void add_words(char *const *words, const char *argument, StringVec *argv)
{
    char *program = find_workload(words[0]);
    if (!program && !words[1] && strpbrk(words[0], " \t\n")) {
        VEC_PUSH(argv, xstrdup("/bin/sh"));
        VEC_PUSH(argv, xstrdup("-c"));
        VEC_PUSH(argv, xstrdup(words[0]));
        VEC_PUSH(argv, xstrdup("sh"));
    } else {
        VEC_PUSH(argv, xstrdup(program ? program : words[0]));
        strings_append(argv, words + 1, SIZE_MAX);
    }
    if (argument && !(program && file_is_same(program, argument)))
        VEC_PUSH(argv, path_absolute(argument));
    free(program);
}

Error *fdpr_train(const FdprRequest *request, const char *instrumented)
{
    char *const workload[] = {request->workload, NULL};
    char *const *words = request->command ? request->command : workload;
    StringVec argv = {0};
    add_words(words, request->command ? NULL : instrumented, &argv);
    VEC_PUSH(&argv, NULL);
    int status = 0;
    Error *error = run_in_foreground(&(Command){.argv = argv.items}, &status, NULL);
    if (!error && status != 0)
        error = error_new("%s: the training command failed with status %d", words[0], status);
    string_vec_free(&argv);
    return error;
}
