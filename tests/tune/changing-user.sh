# Root's command may change to another user, as a server does, and still count.
. "$TESTS/tune/common.bash"

((EUID == 0)) || skip "needs root"
need_mount_namespace
build work.c
chmod 755 .

tune_prog -q -- "${AS_NOBODY[@]}" ./prog
expect_equal "$(calls_of collatz hone.out/profiles/prog.nprof)" 1
expect_equal "$(find hone.out -perm -o+w)" ''
