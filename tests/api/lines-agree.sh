# Lines, columns and inline stacks are llvm-symbolizer's, for every version and form of DWARF.
. "$TESTS/api/common.bash"

agrees() {
    echo "$*"
    use_compiler "$1"
    shift
    build shop.c orders.c -g "$@"
    expect_stack prog
    instructions_of prog >addresses
    hone inspect prog --lines --json <addresses |
        jq -c '.rows[] | [.address, (., .inlined_into[] | select(.line > 0) | .file, .line, .column // 0)]' >ours
    llvm-symbolizer --obj=prog --output-style=JSON <addresses |
        jq -c '[.Address, (.Symbol[] | select(.Line > 0) | .FileName, .Line, .Column)]' >theirs
    expect_match scale.h ours
    diff theirs ours
}

for version in 2 3 4 5; do agrees gcc "-gdwarf-$version"; done
agrees gcc -gdwarf-5 -gdwarf64
agrees gcc -flto
agrees clang -gdwarf-4
agrees clang -gdwarf-5 -ffunction-sections

# Strict DWARF 2 has no way to say that a unit or a function is in several pieces.
use_compiler gcc
build shop.c orders.c -gdwarf-2 -gstrict-dwarf
expect_status 0 hone inspect prog --loops --function total --json
expect_json ".rows[0].line == $(line_of LOOP orders.c)" stdout

# What the linker discarded claims no code.
build shop.c orders.c -g -DWITH_UNUSED -ffunction-sections -Wl,--gc-sections
expect_stack prog
start_of _start prog | expect_status 0 hone inspect prog --lines --json
expect_json '.rows[0] | .line == null and .reason == "no-line"' stdout
