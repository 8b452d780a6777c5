#include "tune/image.h"

#include "cli/options/tune.h"
#include "cli/results.h"

static Error *run(Call *call)
{
    ImageOptions options = {
        .input = call->operands.items[0],
        .output = call->operands.items[1],
        .folder = call_text(call, &option_folder, NULL),
        .argv = call->argv && *call->argv ? call->argv : NULL,
        .has_user = call_has(call, &option_user),
        .has_workdir = call_has(call, &option_workdir),
    };
    VEC_EACH (setting, &call->settings)
        if (setting->option != &option_folder)
            VEC_PUSH(&options.words,
                     setting->option->kind == VALUE_NONE
                         ? xformat("--%s", setting->option->name)
                         : xformat("--%s=%s", setting->option->name, setting->text));
    Error *error = tune_image(&options, &call->console.progress);
    string_vec_free(&options.words);
    if (!error && wants_prose(call))
        buffer_format(&call->console.out, "\nWrote %s\n", options.output);
    return error;
}

const CommandSpec image_command = {
    .name = "image",
    .summary = "add a layer of tuned files to a container image",
    .operands = "IN OUT",
    .least_operands = 2,
    .most_operands = 2,
    .takes_command = true,
    .command_is_optional = true,
    .description = "Runs 'hone tune' inside the image IN, on COMMAND or else the image's own, with "
                   "the image's environment, user and folder. It then writes OUT, which is IN plus "
                   "one layer with the copies that were kept. IN and OUT are spelled as for "
                   "skopeo, which it needs, as it does umoci.\n\n"
                   "The command runs with your rights and network, in no sandbox: tune only an "
                   "image that you trust.",
    .example = "hone image oci:images:app oci:images:tuned\nhone image docker-archive:cc.tar "
               "docker-archive:fast.tar -- make -B",
    .options = (const Option *const[]){TUNE_OPTIONS, NULL},
    .run = run,
};
