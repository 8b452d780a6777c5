# A user can apply over their own read-only files, and is refused those of others.
. "$TESTS/tune/apply/common.bash"

((EUID == 0)) || skip "only root can set up two users"
as_user() { setpriv --reuid=65534 --regid=65534 --clear-groups ./tool "$@"; }
cp "$HONE" tool
chmod 755 .
chown -R 65534:65534 hone.out

expect_error 'cannot replace without root' as_user apply hone.out
chown 65534 tree/*
expect_error 'cannot keep its owner' as_user apply hone.out
is_original

chown -R 65534:65534 tree
chmod 555 tree/bin/prog
metadata=$(describe)
as_user apply -q hone.out
is_applied
as_user apply -q --undo hone.out
is_original
expect_equal "$(describe)" "$metadata"
