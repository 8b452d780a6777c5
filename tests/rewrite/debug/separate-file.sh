# A library's debug file, as Debian makes them: through dwz, compressed, and found by a link. The
# output holds the translation itself, and still restores to the original.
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
rm .debug/liborders.debug
debug prog >rewritten.session
expect_same_file session rewritten.session

hone restore liborders.so -o restored.so >/dev/null
expect_same_file original.so restored.so
