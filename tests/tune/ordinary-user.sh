# An ordinary user can tune, and stays that user inside.
. "$TESTS/tune/common.bash"

as_user=()
if ((EUID == 0)); then as_user=(setpriv --reuid=65534 --regid=65534 --clear-groups); fi
"${as_user[@]}" unshare --user --map-root-user --mount true || skip "user namespaces are forbidden"
build work.c
cp "$HONE" tool
chmod 777 .

"${as_user[@]}" ./tool tune -q --no-measure -- ./prog
runs_copy hone.out/files/prog "${as_user[@]}" ./tool run hone.out -- ./prog print-size
expect_equal "$("${as_user[@]}" ./tool run hone.out -- id -u)" "$("${as_user[@]}" id -u)"
