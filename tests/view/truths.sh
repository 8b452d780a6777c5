# Programs with known behaviour: the page gives the true figure, or says that it has none.
. "$TESTS/view/common.bash"

gcc -O2 -g -pthread -I "$TESTS/../include" "$HERE/programs/truths.c" -o truths
hone record -q -F 4000 -o old.data -- ./truths brief
hone record -q -F 4000 -- sh -c './truths; ./truths'
hone instrument -q --exact truths
./truths.instr
hone view -q hone.data old.data truths.nprof --cpu skylake -o samples.html
hone view -q hone.data truths.nprof --from 10ms -o late.html
expect_status 139 hone trace -q -- ./truths trace
hone view -q hone.trace -o trace.html

clang -O2 -g "$HERE/programs/cases.c" -o cases
hone instrument -q --exact cases -f exact.nprof
./cases.instr
hone view -q exact.nprof -o exact.html
hone export exact.nprof --format fdata | awk '$2 == "interpret" && $5 == "interpret" {print $8}' | sort -n | xargs >edges
expect_match '^1 1 699 700 700 700$' edges
hone instrument -q cases -f usual.nprof
./cases.instr
hone view -q usual.nprof -o usual.html
hone export usual.nprof --format fdata >usual.fdata
expect_no_match ' interpret [0-9a-f]+ 1 interpret ' usual.fdata
browse truths
