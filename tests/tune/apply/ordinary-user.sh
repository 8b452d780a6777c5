# A user can apply over their own read-only files, and is refused those of others.
. "$TESTS/tune/apply/common.bash"

((EUID == 0)) || skip "only root can set up two users"
cp "$HONE" tool
chmod 755 .
chown -R 65534:65534 hone.out

expect_error 'cannot replace without root' as_user ./tool apply hone.out
chown 65534 tree/*
expect_error 'cannot keep its owner' as_user ./tool apply hone.out
is_original

chown -R 65534:65534 tree
chmod 555 tree/bin/prog
metadata=$(describe)
as_user ./tool apply -q hone.out
is_applied
as_user ./tool apply -q --undo hone.out
is_original
expect_equal "$(describe)" "$metadata"
