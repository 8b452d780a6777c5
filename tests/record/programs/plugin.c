#include "spin.h"

static FUNCTION void NAME(void)
{
    spin(150);
    NOT_A_TAIL_CALL;
}

void enter(void)
{
    NAME();
    NOT_A_TAIL_CALL;
}
