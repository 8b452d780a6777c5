# A library's debug file, as Debian makes them: through dwz, compressed, and found by a link. The
# translation is a separate file too, also in a tuned folder, and the output still restores to the original.
. "$TESTS/rewrite/debug/common.bash"

need_dynamic_linking
build_library liborders.so orders.c -g -Dmain=shop_main -fno-semantic-interposition -Wl,--build-id
build_library libother.so orders.c -g
echo 'int shop_main(int, char **); int main(int n, char **v) { return shop_main(n, v); }' >main.c
build_with_libraries main.c liborders.so
mkdir .debug
dwz -m .debug/shared.debug -M shared.debug liborders.so libother.so
objcopy --only-keep-debug --compress-debug-sections liborders.so .debug/liborders.debug
objcopy --strip-all --add-gnu-debuglink=.debug/liborders.debug liborders.so

write_tour
sed -i '1i set breakpoint pending on' script.gdb
debug prog >session
expect_match 'fee = 1003' session

cp liborders.so original.so
hone instrument original.so -o liborders.so -f counts >/dev/null
./prog >/dev/null
hone optimize original.so -O1 -f counts -o liborders.so >/dev/null
has_symbol total__fdpr_1 liborders.so
readelf -SW liborders.so >sections
expect_no_match '[.]debug_' sections
readelf -SW liborders.so.hone.debug >sections 2>stderr
expect_lines 0 stderr
expect_match '[.]debug_info' sections
addr2line -e liborders.so "$(address_of total liborders.so)" >place
expect_match 'orders.c:[0-9]' place
cp .debug/liborders.debug kept.debug
rm .debug/liborders.debug
debug prog >rewritten.session
expect_same_file session rewritten.session

hone restore liborders.so -o restored.so >/dev/null
expect_same_file original.so restored.so

mv original.so liborders.so
mv kept.debug .debug/liborders.debug
rm liborders.so.hone.debug
hone tune -q -O1 --no-measure --named-only --binary liborders.so -- ./prog
hone apply -q hone.out
has_symbol total__fdpr_1 liborders.so
rm .debug/liborders.debug
debug prog >tuned.session
expect_same_file session tuned.session
