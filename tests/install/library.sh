# The examples build against an installed and then moved library, which exports just its headers.
. "$TESTS/api/common.bash"

DESTDIR='' cmake --install "${HONE%/*}" --prefix "$PWD/first" >/dev/null
mv first usr
examples=usr/share/doc/hone/examples

grep -hv '^ *//\|^static' usr/include/hone/{hone,pipeline}.h | grep -oE '\bhone_[a-z_]+\(' | tr -d '(' |
    sort -u >declared
nm -D --defined-only usr/lib/libhone.so | awk '$2 != "A" { print $3 }' | sort >shared
sed 's/$/@@HONE_0.1/' declared | sort | diff - shared
nm -g --defined-only usr/lib/libhone.a | awk 'NF == 3 { print $3 }' | sort | diff declared -
readelf -d usr/lib/libhone.so >dynamic
expect_match 'soname: \[libhone.so.0\]' dynamic

export PKG_CONFIG_PATH=$PWD/usr/lib/pkgconfig
expect_equal "hone $(pkg-config --modversion hone)" "$(hone --version)"
read -ra flags <<<"$(pkg-config --cflags --libs hone)"
gcc -Wall -Werror "${SANITIZE[@]}" $examples/loops_at.c "${flags[@]}" -o with-shared
read -ra flags <<<"$(pkg-config --cflags --libs --static hone)"
# These names are used inside the library too.
echo 'int decode, xmalloc, error_new;' >clash.c
gcc "${SANITIZE[@]}" $examples/loops_at.c clash.c "${flags[@]/#-lhone/-l:libhone.a}" -o with-static
CFLAGS="${SANITIZE[*]}" cmake -S $examples -B by-cmake -DCMAKE_PREFIX_PATH="$PWD/usr" >/dev/null
cmake --build by-cmake >/dev/null

source=$TESTS/api/programs/counted.c
build "$source" -g
inner=$(line_of INNER "$source")
address=$(hone inspect prog --lines --json <<<"counted.c:$((inner + 1))" |
    jq -r '.rows[0].ranges[-1].start')
cat >expected <<END
$source:$inner: loop of depth 2 in sweep
$source:$(line_of OUTER "$source"): loop of depth 1 in sweep
END
LD_LIBRARY_PATH=usr/lib ./with-shared prog "$address" | diff expected -
./with-static prog "$address" | diff expected -
by-cmake/loops_at prog "$address" | diff expected -
expect_error 'outside the module' ./with-static prog 0x555555555139

# Another process, which prints an address of its own and waits.
cat >waits.c <<'END'
#include <stdio.h>
int main(void) { printf("%p\n", main); fflush(stdout); getchar(); }
END
build waits.c -g
coproc ./prog
read -r address <&"${COPROC[0]}"
expect_status 0 by-cmake/where "$COPROC_PID" "$address"
echo >&"${COPROC[1]}"
expect_match "^$(start_of main prog) in $PWD/prog\$" stdout
expect_match '/waits.c:2 in main$' stdout
