# A moved pointer to a C++ member stays even, since an odd one means a virtual function.
. "$TESTS/rewrite/passes/common.bash"

build members.cpp -fno-align-functions
train
optimize -O3 --disable align,branch-boundaries
same_output
readelf -rW prog.fdpr >relocations
for name in _ZN7Counter{8plus_one,3get,7inverse,5twice}Ev; do
    has_symbol "$name.cold.__fdpr_old"
    address=$(address_of "$name")
    expect_true "$address % 2 == 0"
    expect_match "RELATIVE +${address#0x}\$" relocations
done
