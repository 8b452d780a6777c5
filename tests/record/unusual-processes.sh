# A process has names and stacks though its main thread has left, or its code has been moved.
. "$(dirname "$0")/common.bash"
need_perf_events

for linker in bfd lld; do
    build unusual.c -pthread -fuse-ld=$linker
    for how in leaderless anonymous memfd; do
        rm -f ready
        ./prog $how &
        wait_until test -e ready
        if [[ $how == leaderless ]]; then wait_until grep -q '^State:.Z' /proc/$!/status; fi
        hone record -q -p $! -- sleep 0.3
        kill $!
        fold
        expect_samples 30 ';serve;spin'
    done
done
