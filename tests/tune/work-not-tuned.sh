# If what does the work cannot be tuned, tune fails and says why.
. "$TESTS/tune/common.bash"

need_mount_namespace
build_library libspin.so spin.c
build_with_libraries work.c -DWITH_LIBRARY libspin.so
cp prog plain
seq 1000 >>prog
expect_status 1 hone tune --no-measure -- sh -c './prog; ./prog'
if grep -q 'cannot sample' stderr; then skip "sampling is forbidden here"; fi
expect_match 'prog: has a payload.*% of the time' stderr

expect_status 1 hone tune --no-measure -- sh -c 'test -e cached || ./plain >cached'
expect_match 'no counts.*turn off any cache' stderr

KIND=static build work.c
mkdir jail
mv prog jail
PATH=$PATH:/usr/sbin
enter=(chroot jail)
((EUID == 0)) || enter=(unshare --map-root-user chroot jail)
mkdir -p jail/proc/self
touch jail/proc/self/exe
expect_error 'under another root' hone tune --no-measure -- "${enter[@]}" /prog
expect_no_file hone.out
