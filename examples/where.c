// Where in the source is this address of a running process?
//
//     cc where.c $(pkg-config --cflags --libs hone) -o where && ./where PID 0xADDRESS
#include <hone/hone.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv)
{
    if (argc != 3)
        return fputs("usage: where PID ADDRESS\n", stderr), 2;
    HoneRuntimeAddress running = hone_runtime_address(strtoull(argv[2], NULL, 16));
    HoneProcess *process = NULL;
    const HoneModule *module = NULL;
    HoneFileAddress address = {0};
    const HoneSource *source = NULL;
    HoneError *error = hone_process_open(atoi(argv[1]), NULL, &process);
    if (!error)
        error = hone_runtime_to_file(process, running, &module, &address);
    if (!error) {
        printf("0x%" PRIx64 " in %s\n", address.value, hone_module_path(module));
        error = hone_source_at(module, address, &source);
    }
    for (; source; source = source->inlined_into)
        printf("%s:%u in %s\n", source->file, source->line,
               source->function ? source->function : "an unnamed function");
    int status = error ? 1 : 0;
    if (error)
        fprintf(stderr, "%s\n", hone_error_message(error));
    hone_error_free(error);
    hone_process_close(process);
    return status;
}
