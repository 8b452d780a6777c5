# LD_PRELOAD still replaces a function that a library calls in itself, though training never did.
. "$TESTS/lib.sh"

need_dynamic_linking
build_library libprice.so preload-library.c
build_library libdiscount.so preload-interposer.c
build_with_libraries preload-interposition.c libprice.so

check_output() {
    [[ $2 != instrumented ]] || return 0
    expect_status 0 env LD_PRELOAD=./libdiscount.so ./prog
    expect_equal "$(<stdout)" "999 2997"
}
rewritten price total
survives_rewriting libprice.so ./prog
expect_equal "$(<expected)" "1000 3000"
rewritten main
survives_rewriting
