# A service is offered a copy only while it starts, and only for an original that has not changed.
. "$TESTS/tune/common.bash"

umask 022
cp "$HONE" hone
HONE=$PWD/hone
build work.c spin.c
ln prog alias
tune_prog -q -o 'a "b" 5%' -- ./prog
mkdir -p root/lib/systemd/system
echo '[Service]' >root/lib/systemd/system/web@.service
printf '[Service]\nRootDirectory=/srv\n' >root/lib/systemd/system/jailed.service

apply_to() { hone apply --root root --service "$@" 'a "b" 5%'; }
outcome() { apply_to web@1 --json "$@" | jq -r '.rows[0].outcome'; }
drop_in=root/etc/systemd/system/web@1.service.d/hone.conf
links=root/run/hone/web@1.service$PWD

expect_error 'no such service' apply_to nothing
expect_error 'not the name' apply_to ../web
expect_error 'root of its own' apply_to jailed
expect_equal "$(outcome --dry-run)" would-apply
[[ ! -e root/etc ]] || fail "something was written"

expect_equal "$(outcome) $(outcome)" 'applied already-applied'
grep -qF "BindReadOnlyPaths=\"-/run/hone/%n$PWD/alias\":\"$PWD/alias\"" $drop_in
grep -qF -- "--starting \"$PWD/a \\\"b\\\" 5%%\"" $drop_in

apply_to web@1 --starting
expect_same_file "$links/prog" 'a "b" 5%/files/prog'
expect_same_file "$links/alias" "$links/prog"
apply_to web@1 --started
[[ ! -e $links ]] || fail "the links outlast the start"

chmod o+w 'a "b" 5%/files'
expect_error 'others than root can change' apply_to web@1 --starting
expect_error 'others than root can change' apply_to web@2
chmod o-w 'a "b" 5%/files'
chmod o-rx 'a "b" 5%/files/prog'
expect_error 'not all who can run' apply_to web@1 --starting
chmod o+rx 'a "b" 5%/files/prog'

apply_to web@1 --starting
echo upgrade >>prog
expect_status 0 apply_to web@1 --starting
expect_match 'not using the copy of prog' stderr
[[ ! -e $links ]] || fail "a stale copy is on offer"

rm -r 'a "b" 5%'
expect_equal "$(outcome --undo) $(outcome --undo)" 'restored already-original'
expect_equal "$(find root/etc -mindepth 3)" ''
