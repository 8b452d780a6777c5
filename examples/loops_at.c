// Which loops contain this address, and on what line does each begin?
//
//     cc loops_at.c $(pkg-config --cflags --libs hone) -o loops_at && ./loops_at FILE 0xADDRESS
#include <hone/hone.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv)
{
    if (argc != 3)
        return fputs("usage: loops_at FILE ADDRESS\n", stderr), 2;
    HoneFileAddress address = hone_file_address(strtoull(argv[2], NULL, 16));
    HoneModule *module = NULL;
    const HoneFunction *function = NULL;
    HoneCfg *cfg = NULL;
    HoneError *error = hone_module_open(argv[1], NULL, &module);
    if (!error)
        error = hone_function_at(module, address, &function);
    if (!error)
        error = hone_cfg_create(function, &cfg);
    const HoneLoop *loop = error ? NULL : hone_cfg_loop_at(cfg, address);
    const HoneSource *source = NULL;
    for (; loop && !(error = hone_loop_source(loop, &source)); loop = hone_loop_parent(loop))
        printf("%s:%u: loop of depth %u in %s\n", source->file, source->line, hone_loop_depth(loop),
               hone_function_name(function));
    int status = error ? 1 : 0;
    if (error)
        fprintf(stderr, "%s\n", hone_error_message(error));
    hone_error_free(error);
    hone_cfg_free(cfg);
    hone_module_close(module);
    return status;
}
