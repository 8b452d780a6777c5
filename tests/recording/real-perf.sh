# What perf itself records, in each layout, is read as perf reads it.
. "$TESTS/recording/common.bash"

build busy.c -fno-omit-frame-pointer
record() { perf record -q --no-buildid-cache -e cpu-clock:u -F 2000 "$@" ./prog long; }
record -g -o file.data >expected || skip "perf cannot record here"
record -z --call-graph dwarf,4096 -o packed.data >/dev/null
record -z -e page-faults:u -o - >pipe.data 2>/dev/null

for data in file.data packed.data pipe.data; do
    perf script -i - -G -F event,ip,sym <$data >lines 2>/dev/null ||
        perf script -i $data -G -F event,ip,sym >lines
    hone report --json $data >found
    for name in spin step; do
        expect_equal "$(jq --arg name $name '[.rows[] | select(.name == $name).self] | add // 0' found)" \
            "$(awk -v name=$name '/cpu-clock/ && $NF == name { n++ } END { print n + 0 }' lines)"
    done
    optimize -q -f $data
    same_output
    has_symbol spin__fdpr_old
done

folded file.data >stacks
expect_match 'main;spin [0-9]+$' stacks
folded packed.data >stacks
# Some CPUs take every interrupt after step has returned, but none may lose its callers.
expect_match '^_start;.*;main;spin(;step)? [0-9]+$' stacks
grep -v '^_start;.*;main;spin;step ' stacks >others || true
expect_no_match '(^|;)step [0-9]+$' others
