# A tuned folder's page shows the time that was left alone and the files that were dropped; Code has
# every clone, and finds a C++ name as it is typed.
. "$TESTS/view/common.bash"
need_perf_events

g++ -O3 -g -pthread "$HERE/programs/apart.cpp" -o apart
cp apart vain
cp vain vain.before
hone tune -q --no-measure --view --binary apart --binary vain -- sh -ec './apart; ./vain; cmp vain vain.before'
hone view -q apart -o binary.html
browse left-alone
