#include "check.h"

extern long cells[4];
void store_immediates(void), through_memory(void);
long compute_with_immediates(void), with_avx(void);
int with_avx512(void);

int main(void)
{
    store_immediates();
    CHECK(cells[0] == 0x11 && cells[1] == 0x2222 && cells[2] == 0x33333333 && cells[3] == -4);
    CHECK(compute_with_immediates() == -3970);
    CHECK(cells[0] == 0x1011 && cells[1] == 0x22220 && cells[2] == 0x10033333333);
    through_memory();
    CHECK(cells[0] == -4 && cells[3] == -2);
    if (__builtin_cpu_supports("avx"))
        CHECK(with_avx() == (30L << 32 | 50));
    if (__builtin_cpu_supports("avx512f"))
        CHECK(with_avx512() == 20);
    puts("ok");
}
