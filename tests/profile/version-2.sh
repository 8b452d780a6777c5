# A live profile of version 2, of the same run as those of version-1.sh, still opens.
. "$TESTS/profile/common.bash"

for view in blocks edges; do
    diff <(rows $view "$HERE/fixtures/live-v1.nprof") <(rows $view "$HERE/fixtures/live-v2.nprof")
done
expect_equal "$(calls_of boxes "$HERE/fixtures/live-v2.nprof")" 11
