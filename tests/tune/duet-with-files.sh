# A command that writes under the current folder and the temporary ones is timed beside itself, with
# what it writes thrown away. One that also writes elsewhere takes turns.
. "$TESTS/tune/common.bash"

need_mount_namespace
[[ -w /var/tmp && $PWD != /var/tmp/* ]] || skip "it needs /var/tmp, and a folder outside it"
build work.c
mkdir here temporary elsewhere
in_mount_namespace sh -c 'mount -t tmpfs tmpfs here && cd here && mkdir lower up work &&
    mount -t overlay -o lowerdir=lower,upperdir=up,workdir=work,userxattr overlay lower' ||
    skip "overlays are forbidden here"
mv prog here
export TMPDIR=$PWD/temporary
cd here || exit

# On a busy machine the command may not get a core to itself, and then takes turns in any case.
measure() {
    for _ in 1 2 3 4 5; do
        rm -f log "$TMPDIR/log"
        hone tune -n 8 --no-heap --named-only --binary prog -- sh job >stdout 2>stderr || fail "$(cat stderr)"
        if grep -q '^basis 1' hone.out/manifest && grep -q "^duet $1" hone.out/manifest; then return; fi
    done
    grep -q '^basis 1' hone.out/manifest || skip "the machine is too busy"
    fail "duet is not $1"
}

# The folder is a lock, which two runs in one place would fight for.
cat >job <<'END'
set -e
mkdir lock
./prog >result
echo >>log
echo >>"$TMPDIR/log"
large=$(mktemp -p /var/tmp)
echo >"$large"
rm "$large"
rmdir lock
END
measure yes
expect_true "$(wc -l <log) < 8"
expect_same_file log "$TMPDIR/log"
./prog >expected
expect_same_file result expected

ln -s ../elsewhere linked
echo 'echo >linked/file' >>job
measure no
expect_true "$(wc -l <log) > 16"
