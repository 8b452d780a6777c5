# In a browser, functions of one name are told apart, and a split one has the calls that a report gives.
. "$TESTS/view/common.bash"

cp "$HERE/programs/twin.c" first.c
cp "$HERE/programs/twin.c" second.c
gcc -O2 -g -DFIRST -c first.c
gcc -O2 -g first.o second.c -o twins
hone record -q -F 4000 -- ./twins >/dev/null
hone instrument -q --exact twins
./twins.instr >/dev/null
hone report -q --json -f twins.nprof >function.json
cp twins.nprof unused.nprof
hone trace -q --functions twin -- ./twins >/dev/null
hone view -q hone.data twins.nprof unused.nprof hone.trace
browse namesakes
