// Tells C where the Link of this file is.
#include "../macros.inc"
#include "link.inc"

begin_function hone_link
    load_link %rax
    ret
end_function hone_link
