// The tool fills in the four bytes before each such label.
.macro load_link reg
    lea 0(%rip), \reg
hone_link_use_\@:
.endm
