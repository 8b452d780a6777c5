# Debug files are found late, but a relative path means what it did when the module was opened.
. "$TESTS/api/common.bash"

finds_inlined_code() {
    expect_status 0 ./wanders "$@"
    expect_match '^scale$' stdout
}

build_client wanders
build shop.c orders.c -g
mkdir store
objcopy --only-keep-debug prog prog.debug
objcopy --strip-all --add-gnu-debuglink=prog.debug prog linked
finds_inlined_code linked
mv prog.debug store
finds_inlined_code linked store/prog.debug
finds_inlined_code linked '' store

build shop.c orders.c -gdwarf-4 -gsplit-dwarf
dwp -e prog
rm ./*.dwo
finds_inlined_code prog
