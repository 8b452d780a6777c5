# Under random filters, every table of a page has the figures of the command's JSON. SEED varies it.
. "$TESTS/view/common.bash"

export SEED=${SEED:-1}
gfortran -O2 -g -c "$HERE/programs/smooth.f90"
gcc -O2 -g -pthread "$HERE/programs/maze.c" smooth.o -o maze

hone record -q -F 3000 -o cpu.data -- ./maze "$SEED"
hone record -q -F 3000 --wall -o wall.data -- ./maze "$SEED" || cp cpu.data wall.data
for name in cpu wall; do
    hone view -q $name.data -o $name.html
    data_of $name.html >$name.json
done
hone record -q -F 3000 -o other.data -- ./maze $((SEED + 1))
hone view -q cpu.data other.data -o both.html
hone instrument -q --exact maze
./maze.instr "$SEED"
hone view -q maze.nprof --no-inline -o counts.html
hone trace -q --functions '*' --groups all --mute-rate 0 -- ./maze "$SEED"
browse seeded
