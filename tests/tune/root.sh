# Paths and links resolve inside another root, and its folder fits any root with the same files.
. "$TESTS/tune/common.bash"

need_mount_namespace
KIND=musl build work.c spin.c
./prog >expected
loader=$(readelf -p .interp prog | grep -o '/.*')
install -D prog root/opt/real/prog
install -D "$(realpath "$loader")" "root$loader"
# On this machine, that is another program.
mkdir -p root/usr/bin
ln -s /opt/real/prog root/usr/bin/env
cp -a root other

expect_status 0 hone tune --no-measure --root root --binary /usr/bin/env --named-only -- /usr/bin/env
expect_match 'hone apply --root root hone.out' stdout
expect_match '^file /opt/real/prog$' hone.out/manifest
has_symbol collatz__fdpr_old hone.out/files/prog
expect_same_file prog root/opt/real/prog

state_in() { hone status --json --root "$1" hone.out | jq -r '.rows[0].state'; }
hone apply -q --root other hone.out
expect_equal "$(state_in root) $(state_in other)" 'current applied'
expect_same_file other/opt/real/prog hone.out/files/prog
same_output other/opt/real/prog
hone apply -q --undo --root other hone.out
expect_same_file other/opt/real/prog prog

expect_error 'nowhere: No such file' hone tune --root nowhere -- true
expect_error 'true: command not found' hone tune --root root -- true
expect_error 'inside root' hone tune --root root --workdir /nowhere -- /usr/bin/env
rmdir other/dev
ln -s /dev other/dev
expect_error 'dev: is not a folder' hone status --root other hone.out
