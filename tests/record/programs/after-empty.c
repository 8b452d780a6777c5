#include "spin.h"

void work(void);
void after_empty(void);

void work(void)
{
    spin(100);
    NOT_A_TAIL_CALL;
}

// Clang makes such a function of one whose body cannot be reached.
__asm__(".text\n"
        ".cfi_startproc\n"
        ".cfi_endproc\n"
        ".type after_empty, @function\n"
        "after_empty:\n"
        ".cfi_startproc\n"
        "sub $24, %rsp\n"
        ".cfi_def_cfa_offset 32\n"
        "call work\n"
        "add $24, %rsp\n"
        ".cfi_def_cfa_offset 8\n"
        "ret\n"
        ".cfi_endproc\n"
        ".size after_empty, . - after_empty\n");

int main(void)
{
    after_empty();
    return 0;
}
