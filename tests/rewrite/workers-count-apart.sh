# Threads or forked processes in the same code share no counter, so they neither fight nor lose.
. "$TESTS/lib.sh"

for KIND in pie no-pie; do
    for workers in THREADS FORK=fork FORK=wrapper; do
        rm -f prog.nprof
        build workers.c "-D$workers"
        hone instrument -q prog
        ./prog.instr
        expect_equal "$(calls_of tick)" 4000
        od -An -tu8 -w8 -v prog.nprof | tr -d ' ' >words
        expect_no_match '^[234]000$' words
    done
done
