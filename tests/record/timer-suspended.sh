# Ctrl-Z on the recorder alone, as with -p, leaves no thread stopped.
. "$(dirname "$0")/common.bash"
need_timer

status_of() { awk -v key="$2:" '$1 == key { print $2 }' "/proc/$1/status"; }
is_suspended() { [[ $(status_of "$1" State) == T ]]; }

# The kernel suspends only a job that some parent could resume.
set -m
env --default-signal=TSTP ./forbid perf "$HONE" record -F 5000 -- \
    sh -c 'echo $$ >pid; until [ -e enough ]; do :; done' &
recorder=$!
set +m
trap 'touch enough; kill -CONT $recorder' EXIT
wait_until test -s pid
for _ in {1..25}; do
    sleep 0.01
    kill -TSTP $recorder
    wait_until is_suspended $recorder
    expect_equal "$(status_of "$(<pid)" TracerPid)" 0
    kill -CONT $recorder
done
trap - EXIT
touch enough
wait $recorder
fold
expect_samples 20 .
