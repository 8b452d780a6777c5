# However the same debug information is packed, the answers are the same.
. "$TESTS/api/common.bash"

same_answers() {
    hone inspect "$1" --lines <addresses >answers
    diff expected answers
}

build shop.c orders.c -g
expect_stack prog
instructions_of prog >addresses
hone inspect prog --lines <addresses >expected

for method in zlib zlib-gnu zstd; do
    objcopy "--compress-debug-sections=$method" prog packed
    expect_true "$(stat -c %s packed) < $(stat -c %s prog)"
    same_answers packed
done
objcopy --remove-section .debug_aranges prog no-aranges
same_answers no-aranges

for standard in "" --dwarf-5; do
    cp prog one
    cp prog two
    dwz $standard -m shared.debug one two
    same_answers one
    rm shared.debug
    expect_error 'needs shared.debug, which is missing' hone inspect one --lines
done

for way in gcc:4 gcc:5 clang:4 clang:5; do
    mkdir "${way/:/}"
    cd "${way/:/}"
    use_compiler "${way%:*}"
    compile -c shop.c orders.c -g "-gdwarf-${way#*:}" -gsplit-dwarf -w
    build shop.o orders.o
    expect_stack prog
    # Debian 12's packers cannot read GCC's DWARF 5.
    if [[ $way != gcc:5 ]]; then
        llvm-dwp shop.dwo orders.dwo -o package
        mv package prog.dwp
        rm ./*.dwo
        expect_stack prog
    fi
    # The lines themselves are in the program.
    rm -f ./*.dwo prog.dwp
    expect_status 0 hone inspect prog --loops --function total --json
    expect_json '.rows[0].file | endswith("orders.c")' stdout
    cd ..
done
