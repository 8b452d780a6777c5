# The dynamic loader runs before it is relocated, and is refused under any name.
. "$TESTS/lib.sh"

cp /lib64/ld-linux-x86-64.so.2 renamed
refused renamed 'loader'
