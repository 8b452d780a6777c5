# In a browser, counter files and a tuned folder show the figures that they hold.
. "$TESTS/view/common.bash"

build_shop
stat() { hone stat -q -e task-clock,page-faults --interval 10 "$@" >/dev/null 2>&1; }
stat -o a.json -- ./shop 800
stat -o b.json -- ./shop 1600
# The original is slow, so that the copy is kept.
cp shop original
clocked tune --json --view -n 6 --named-only --binary shop --skip light \
    -- sh -c './shop 50; ! cmp -s shop original || spend 300' >tune.json
mv report.html tuned.html
hone view -q a.json b.json
browse counters-and-tuning
