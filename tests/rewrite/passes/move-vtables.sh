# By default a vtable and the list of constructors lead to the copies. Pointers that the program can
# see stay as they are, also in a constant table that follows a vtable.
. "$TESTS/rewrite/passes/common.bash"

cat >more.cpp <<'END'
extern long taken;
__attribute__((constructor)) static void prepare() { taken = 5; }
extern "C" long spy(long x) { return x + taken; }
extern "C" long (*const after_vtable[])(long);
__attribute__((constructor)) static void use() { taken = after_vtable[taken - 5](0); }
asm(".section .data.rel.ro, \"aw\"; .p2align 3; .quad 0, _ZTI6Stride, _ZNK6Stride4backEl\n"
    "after_vtable: .quad spy; .text");
END
build virtual-calls.cpp more.cpp -fno-devirtualize
train

# leads_to SYMBOL: some relocation does.
leads_to() {
    readelf -rW prog.fdpr >relocations
    expect_match "RELATIVE +$(address_of "$1" | cut -c 3-)\$" relocations
}

optimize
same_output
for name in _ZNK6Stride7forwardEl _ZNK6Stride4backEl _ZL7preparev; do
    has_symbol "$name.cold.__fdpr_old"
    leads_to "$name"
done
leads_to twice__fdpr_old
leads_to spy__fdpr_old

optimize --disable move-vtables
leads_to _ZNK6Stride7forwardEl.cold.__fdpr_old
