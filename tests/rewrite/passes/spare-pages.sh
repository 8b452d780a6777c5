# Where pointers keep the old text in memory, what seldom runs stays there. Where they do not, a
# function that training missed is copied too. Another input runs as it did.
. "$TESTS/rewrite/passes/common.bash"

build_and_optimize() {
    rm -f prog.nprof
    build many-functions.cpp "-DTHROUGH_POINTERS=$1"
    train
    validly optimize prog --json >summary.json
    nm prog.fdpr >symbols
    same_output
    ./prog rare >expected
    same_output ./prog.fdpr rare
}

build_and_optimize 1
expect_json '.rows[] | select(.reason == "seldom-run") | .functions >= 200' summary.json
expect_no_match 'once.*__fdpr_old|missed__fdpr_old' symbols
disassemble_copy busy >code
expect_match 'jmp .*<busy(__fdpr_old[+]|[.]cold)' code
optimize --disable spare-pages
has_symbol _Z4onceILi7EEll.cold.__fdpr_old

build_and_optimize 0
expect_json '.rows[] | select(.reason == "seldom-run") | .functions == 0' summary.json
has_symbol missed__fdpr_old

# What ran once lies in the order of its first use, which is not that of the file.
nm -n prog.fdpr | sed -n 's/.* W _Z4onceILi\([0-9]*\)EEll$/\1/p' >order
expect_true "$(wc -l <order) >= 200"
sort -crn order
