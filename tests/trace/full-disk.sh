# A full disk costs neither the earlier trace nor what a flight recorder has already written.
. "$TESTS/lib.sh"

if [[ -z ${INSIDE_NAMESPACE:-} ]]; then
    need_mount_namespace
    INSIDE_NAMESPACE=1 in_mount_namespace bash "$0"
    exit
fi

mkdir disk
mount -t tmpfs -o size=256k tmpfs disk
hone trace -q -o disk/out -- true
cp disk/out earlier
expect_status 1 dd if=/dev/zero of=disk/filler bs=4k
expect_error 'disk/out: cannot write: No space' hone trace -q -o disk/out -- touch ran
expect_same_file disk/out earlier
expect_no_file ran

rm disk/filler
# shellcheck disable=SC2016
expect_error 'disk/out: cannot write: No space' hone trace -q -o disk/out --flight-recorder 1M -- sh -c \
    '"$HONE" trace -o disk/out --pause; cp disk/out paused; cat /dev/zero >disk/filler 2>&-'
expect_same_file disk/out paused
hone events disk/out --json >listed
expect_json '.rows | length > 0' listed
