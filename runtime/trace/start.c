// Starts the preloaded library.
#include "preload.h"

extern Real __start_reals[] __attribute__((visibility("hidden")));
extern Real __stop_reals[] __attribute__((visibility("hidden")));

__attribute__((constructor)) static void start(void)
{
    int saved = errno;
    bool lacks_some = false;
    for (Real *real = __start_reals; real < __stop_reals; real++)
        lacks_some |= !real_function(real);
    if (lacks_some)
        dlerror();
    if (preload_link.session || start_preload())
        start_process_events();
    errno = saved;
}
