# Run-time addresses convert to a file's and back, and the compiler keeps the two apart.
. "$TESTS/api/common.bash"

for flags in "-pie" "-no-pie" "-pie -fuse-ld=lld"; do
    read -ra words <<<"$flags"
    build_library 'lib orders.so' orders.c "${words[@]:1}"
    build_client self -g "${words[@]}"
    ./self './lib orders.so'
done

cat >mixed.c <<'END'
#include <hone/hone.h>
HoneError *ask(HoneModule *module, const HoneSource **source)
{
    return hone_source_at(module, ADDRESS, source);
}
END
compiles() { "$1" -fsyntax-only -pedantic -Wall -Werror -I"$TESTS/../include" "${@:2}" mixed.c; }
compiles gcc -std=c99 '-DADDRESS=hone_file_address(1)'
compiles g++ -std=c++11 '-DADDRESS=hone_file_address(1)'
expect_status 1 compiles gcc '-DADDRESS=hone_runtime_address(1)'
expect_status 1 compiles gcc -DADDRESS=1
