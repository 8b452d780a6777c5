# Applying and undoing change a file's contents and nothing else about it.
. "$TESTS/tune/apply/common.bash"

ln tree/bin/prog tree/bin/later
if ((EUID == 0)); then chown 65534:65533 tree/bin/prog; fi
chmod 2751 tree/bin/prog
if ((EUID == 0)); then PATH=$PATH:/usr/sbin:/sbin setcap cap_net_bind_service=p tree/bin/prog; fi
python3 -c 'import os; os.setxattr("tree/bin/prog", "user.mark", b"\0mine")' ||
    skip "no extended attributes here"
attributes() {
    python3 -c 'import os; p = "tree/bin/prog"
print(sorted((name, os.getxattr(p, name)) for name in os.listxattr(p)))'
}
metadata=$(describe && attributes)

cp -a hone.out untouched
expect_status 0 hone apply --dry-run hone.out --json
expect_json '[.rows[].outcome] == ["would-apply", "would-apply"]' stdout
is_original
diff -r hone.out untouched

expect_status 0 hone apply hone.out --json
expect_json '[.rows[].outcome] == ["applied", "applied"]' stdout
is_applied
expect_equal "$(describe && attributes)" "$metadata"
expect_same_file hone.out/backups/prog.original before/bin/prog
same_output tree/bin/prog
same_output hone run hone.out -- tree/bin/prog

expect_status 0 hone apply hone.out --json
expect_json '[.rows[].outcome] == ["already-applied", "already-applied"]' stdout
expect_error "run 'hone apply --undo' first" hone tune -- tree/bin/prog

# The installed copy makes up for a damaged backup.
echo damage >>hone.out/backups/libspin.so.original
expect_status 0 hone apply --undo hone.out
is_original
expect_equal "$(describe && attributes)" "$metadata"
expect_no_file hone.out/backups
expect_status 0 hone apply --undo hone.out
expect_match already-original stdout
