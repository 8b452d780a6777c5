# A packed program has no sections, and unpacks its real code as it starts.
. "$TESTS/lib.sh"

gcc -nostdlib -static -Wl,-N,--no-warn-rwx-segments -I"$TESTS" -o unpacker "$HERE/programs/packed.S"
llvm-objcopy --strip-sections unpacker prog
expect_status 42 ./prog
refused prog 'packed|section'
