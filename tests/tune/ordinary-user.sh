# An ordinary user can tune, and stays that user inside.
. "$TESTS/tune/common.bash"

as_user unshare --user --map-root-user --mount true || skip "user namespaces are forbidden"
build work.c
admit_user

as_user ./tool tune -q --no-measure -- ./prog
runs_copy hone.out/files/prog as_user ./tool run hone.out -- ./prog print-size
expect_equal "$(as_user ./tool run hone.out -- id -u)" "$(as_user id -u)"
