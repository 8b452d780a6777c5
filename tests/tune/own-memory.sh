# Once it has rewritten a large file, hone is small again. A command's peak cannot be measured
# below hone's own.
. "$TESTS/tune/common.bash"

need_mount_namespace
need_known_peak
[[ -e /usr/bin/python3 ]] || skip "there is no python3 to rewrite"
cp /usr/bin/python3 prog
cat >job <<'END'
awk '/RssAnon/ { print $2 }' "/proc/$PPID/status" >.own
PYTHONHOME=/usr exec ./prog -c 'import argparse, decimal, email.parser, json, unittest'
END
tune_prog -q -j 2 -- sh job >/dev/null
expect_true "$(<.own) < 6000"
