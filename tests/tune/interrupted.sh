# An interrupt ends the command, leaves nothing behind, and is passed on.
. "$TESTS/tune/common.bash"

mkfifo held
"$HONE" tune -- sh -c '(touch started; exec sleep 100) >held; true' &
tuner=$!
exec 3<held
wait_until test -e started
expect_error 'another .hone tune. .*is at work here' hone tune -- true

kill -TERM "$tuner"
expect_status 143 wait "$tuner"
expect_no_file hone.out
# This ends when the grandchild has gone.
timeout 20 cat <&3
