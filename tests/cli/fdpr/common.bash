# shellcheck shell=bash
. "$TESTS/lib.sh"

fdpr() { "${HONE%/*}/fdpr" "$@"; }
fdprpro() { "${HONE%/*}/fdprpro" "$@"; }

build work.c
./prog >expected

# script NAME LINE
script() {
    printf '#!/bin/sh\n%s\n' "$2" >"$1"
    chmod +x "$1"
}
