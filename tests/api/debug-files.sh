# A separate debug file is found, and where there is no answer the reason is given.
. "$TESTS/api/common.bash"

build shop.c orders.c -g -O1 -o other
objcopy --only-keep-debug other other.debug
build shop.c orders.c -g
total=$(start_of total prog)
id=$(readelf -n prog | sed -n 's/.*Build ID: //p')
objcopy --only-keep-debug prog prog.debug
objcopy --strip-all prog bare
objcopy --add-gnu-debuglink=prog.debug bare linked

expect_stack linked
expect_stack prog.debug
expect_stack bare --debug-file prog.debug
expect_error 'bare: has no debug information' hone inspect bare --lines
expect_error 'other.debug is for another build' hone inspect bare --loops --debug-file other.debug
expect_error 'missing does not exist' hone inspect bare --loops --debug-file missing
expect_error 'other.debug is for another build' hone inspect bare --cfg total --debug-file other.debug
expect_error 'is for another build' hone pipeline bare --cpu zen3 --debug-file other.debug
expect_error 'prog.debug: holds .* no code' hone inspect prog.debug --loops
expect_error 'prog.debug: holds .* no code' hone pipeline prog.debug --cpu zen3
objcopy --strip-debug prog symbols
expect_status 0 hone inspect bare --loops --debug-file symbols --json
expect_json '[.rows[].function] == ["total"]' stdout

printf '%s\n' 0x7f0012345678 "$(start_of factor prog)" orders.c:2 nowhere.c:1 |
    expect_status 0 hone inspect linked --lines --json
expect_json '[.rows[].reason] == ["outside-module", "no-line", "no-line", "no-line"]' stdout
expect_match 'run-time address' stdout
expect_match 'is not code' stdout
expect_match 'next line with some is' stdout
expect_match 'names no file nowhere.c' stdout

mkdir -p "store/.build-id/${id:0:2}"
mv prog.debug "store/.build-id/${id:0:2}/${id:2}.debug"
expect_stack bare --debug-dir store
cp other.debug prog.debug
expect_error 'prog.debug is for another build' hone inspect linked --lines
echo text >prog.debug
expect_error 'prog.debug: is not an ELF file' hone inspect linked --lines

# Without a build ID, the link's checksum decides.
build shop.c orders.c -g -Wl,--build-id=none -o plain
objcopy --only-keep-debug plain plain.debug
objcopy --strip-all --add-gnu-debuglink=plain.debug plain
expect_stack plain
cp other.debug plain.debug
expect_error 'is for another build' hone inspect plain --lines

# MiniDebugInfo
objcopy --only-keep-debug prog mini
strip --strip-debug mini
xz mini
objcopy --add-section .gnu_debugdata=mini.xz bare with-mini
expect_status 0 hone inspect with-mini --loops --json
expect_json '[.rows[].function] == ["total"]' stdout
expect_status 0 hone inspect bare --loops --json
expect_json "[.rows[].function] == [\"fn_${total#0x}\"]" stdout

# A folder stands in for the server.
mkdir -p "server/buildid/$id"
cp store/.build-id/*/*.debug "server/buildid/$id/debuginfo"
export DEBUGINFOD_URLS=file://$PWD/server DEBUGINFOD_CACHE_PATH=$PWD/cache
expect_error 'has no debug information' hone inspect bare --lines
expect_no_file cache
expect_stack bare --debuginfod
