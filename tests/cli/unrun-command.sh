# Every command that runs another gives a shell's status, and the true cause, when that cannot start.
. "$TESTS/tune/common.bash"

build work.c
tune_prog -q -- ./prog
admit_user
mkdir closed bin
echo data >bin/data
echo '#!/no/such/shell' >bin/orphan
chmod -R a+rwX .
chmod a+x bin/orphan
chmod 0 closed

with_path() { as_user env PATH="$PWD/closed:$PWD/bin" ./tool "$@"; }

for words in record stat trace 'run hone.out'; do
    read -ra command <<<"$words"
    expect_status 127 with_path "${command[@]}" -- no-such-command
    expect_match 'no-such-command: command not found' stderr
    expect_status 126 with_path "${command[@]}" -- data
    expect_match 'data: cannot run.*[Pp]ermission' stderr
    expect_status 126 with_path "${command[@]}" -- orphan
    expect_match 'orphan: cannot run.*(interpreter|first line)' stderr
done
chmod 700 closed
