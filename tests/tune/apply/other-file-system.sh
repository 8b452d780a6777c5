# With the folder on another file system: what a kill leaves is removed, and a full disk is safe.
. "$TESTS/tune/common.bash"

need_mount_namespace
strace -o /dev/null true || skip "tracing is forbidden here"
if [[ -z ${INSIDE:-} ]]; then
    in_mount_namespace env INSIDE=1 bash "$0"
    exit
fi
mkdir tree
mount -t tmpfs -o size=16m tmpfs tree
. "$TESTS/tune/apply/common.bash"
metadata=$(describe)

expect_status 137 strace -o /dev/null -e inject=rename:signal=KILL "$HONE" apply hone.out
expect_equal "$(find tree -name '.hone-*' | wc -l)" 1
hone apply -q hone.out
is_applied
expect_equal "$(describe)" "$metadata"
hone apply -q --undo hone.out

expect_status 1 dd if=/dev/zero of=tree/ballast bs=4096
expect_error 'No space left' hone apply hone.out
rm tree/ballast
is_original
expect_equal "$(describe)" "$metadata"
