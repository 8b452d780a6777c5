#include "check.h"

int run_program(const char *), run_from_old_body(const char *);

int main(void)
{
    const char program[] = {0, 1, 0, 0, 1, 2};
    for (int i = 0; i < 20; i++) {
        CHECK(run_program(program) == 12);
        CHECK(OPAQUE(&run_program)(program) == 12);
        CHECK(run_from_old_body(program) == 88);
    }
    puts("ok");
}
