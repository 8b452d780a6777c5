# C++, Fortran and Rust names read as in the source, and can be asked for that way.
. "$TESTS/api/common.bash"

# resolves FILE ASKED SHOWN
resolves() {
    expect_status 0 hone inspect -q "$1" --cfg "$2" --json
    expect_equal "$(jq -r .function stdout)" "$3"
}

# in_lines FILE SYMBOL NAME
in_lines() {
    start_of "$2" "$1" | expect_status 0 hone inspect "$1" --lines --json
    expect_equal "$(jq -r '.rows[0].function' stdout)" "$3"
}

LEVEL=O0
build names.cpp -g
resolves prog 'geometry::area(int)' 'geometry::area(int)'
resolves prog _ZN8geometry4areaEd 'geometry::area(double)'
resolves prog hidden 'geometry::hidden(int)'
resolves prog Box::volume 'geometry::Box<int>::volume() const'
resolves prog 'geometry::Box<int>::volume' 'geometry::Box<int>::volume() const'
for name in label geometry::label 'label(int)' 'label[abi:cxx11]'; do
    resolves prog "$name" 'geometry::label[abi:cxx11](int)'
done
resolves prog 'geometry::twice<int>(int)' 'int geometry::twice<int>(int)'
resolves prog 'scaled(int)' 'geometry::scaled(int) [clone .isra.0]'
expect_error '2 functions are named area.*area\(int\).*area\(double\)' hone inspect prog --cfg area
expect_error 'no function named lume' hone inspect prog --cfg lume
in_lines prog _ZN8geometryL6hiddenEi 'geometry::hidden(int)'

build names.f90 -g
objcopy --strip-debug prog symbols-only
for file in prog symbols-only; do
    resolves $file RELAX heat_flow::relax
    resolves $file heat_flow::relax heat_flow::relax
    resolves $file External_Step external_step
    resolves $file external_step_ external_step
    resolves $file report report
done
resolves prog rod rod
in_lines prog __heat_flow_MOD_relax heat_flow::relax
in_lines prog external_step_ external_step
expect_status 0 hone inspect prog
expect_match ' external_step$' stdout

PATH=/usr/bin:$PATH rustc -g -C opt-level=1 -C prefer-dynamic -o prog "$(source_path names.rs)"
resolves prog steps names::tally::steps
expect_status 0 hone inspect prog --loops --function tally::steps --json
expect_json "[.rows[].line] == [$(line_of LOOP names.rs)]" stdout

resolves "$(gcc -print-file-name=libc.so.6)" __libc_free free
