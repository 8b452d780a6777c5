#include "check.h"
#include <dlfcn.h>

int exported(int);
extern int (*in_library_data)(int);
void *by_local_name(void);

int main(void)
{
    Dl_info info;
    CHECK(OPAQUE(&exported) == in_library_data);
    CHECK(by_local_name() == in_library_data);
    CHECK(dlsym(RTLD_DEFAULT, "exported") == in_library_data);
    CHECK(dladdr(in_library_data, &info) && info.dli_saddr == in_library_data);
    printf("%s %d\n", info.dli_sname, exported(1));
}
