# callgrind_annotate reads the export, and finds the costs that Callgrind itself measures.
. "$TESTS/profile/common.bash"

# cost_of FUNCTION FILE [OPTION...]
cost_of() {
    callgrind_annotate --threshold=100 --auto=no --show-percs=no "${@:3}" "$2" |
        awk -v name=":$1" 'index($2 " ", name " ") && !found++ { gsub(",", "", $1); print $1 }'
}

build shop.c -g
train
hone export prog.nprof --format callgrind -o exported
valgrind -q --tool=callgrind --callgrind-out-file=measured ./prog >/dev/null

for name in price_of sell discount; do
    expect_true "$(cost_of $name exported) == $(cost_of $name measured)"
done
error=$(($(cost_of sell exported --inclusive=yes) - $(cost_of sell measured --inclusive=yes)))
expect_true "${error#-} * 50 < $(cost_of sell measured --inclusive=yes)"

expect_status 0 callgrind_annotate exported
expect_lines 0 stderr
expect_match '^ *[0-9,]*000 .*// eighth' stdout
expect_match '=> .*shop.c:price_of \(8,000x\)' stdout
