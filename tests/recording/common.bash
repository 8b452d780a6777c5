# shellcheck shell=bash
. "$TESTS/lib.sh"
HERE=$TESTS/recording

make_up() { python3 -B "$HERE/programs/$1.py"; }
folded() { hone export "$1" --format folded; }
