// As in a relative vtable, offsets count from the first entry, and no instruction names the table.
    .section .rodata
    .p2align 2
.Lentries:
    .long from_copied_code - .Lentries, target - .Lentries
