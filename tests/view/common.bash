# shellcheck shell=bash
. "$TESTS/lib.sh"

VIEWER=$TESTS/../viewer
export XDG_STATE_HOME=$PWD/state
unset DISPLAY WAYLAND_DISPLAY

command -v node >/dev/null || skip "needs Node.js"

# browse NAME: runs viewer/tests/NAME.js on the pages in this folder.
browse() {
    "$VIEWER/install" tools
    node "$VIEWER/tests/$1.js"
}

build_shop() {
    gfortran -O2 -g -c "$HERE/programs/smooth.f90"
    gcc -O2 -g -pthread "$HERE/programs/shop.c" smooth.o -o shop
}

# data_of PAGE: prints the JSON within it.
data_of() {
    sed -n '/^<script id="data"/,$p' "$1" | grep -v '^<' | base64 -d |
        python3 -c 'import sys, zlib; sys.stdout.buffer.write(zlib.decompress(sys.stdin.buffer.read()))'
}
