# Clang indexes its addresses and lists, and marks the ends of prologues.
. "$TESTS/rewrite/debug/common.bash"

use_compiler clang
for flags in "-O2 -gdwarf-5" "-O2 -gdwarf-4 -fno-pie -no-pie" "-O0 -gdwarf-5 -gpubnames"; do
    read -ra words <<<"$flags"
    compile orders.c -o prog "${words[@]}"
    tour_is_alike
    is_valid_dwarf prog.fdpr
done
readelf -SW prog.fdpr >sections
expect_no_match ' \.debug_names' sections
