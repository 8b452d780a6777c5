# Spaces, accents, newlines and percent signs survive the manifest.
. "$TESTS/tune/common.bash"

mkdir 'mes données'
program=$'mes données/100%41\nsûr'
build -o "$program" work.c

hone tune -q --no-measure -o 'résultat final' -- "$program"
runs_copy "résultat final/files/${program#*/}" hone run -q 'résultat final' -- "$program" print-size
