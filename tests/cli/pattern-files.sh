# A file of patterns means the same however an editor saved it.
. "$TESTS/lib.sh"

build work.c
hone optimize -q prog --stress 1 --skip step --skip 'coll*' -o expected

printf 'step\ncoll*' >plain
printf '\xef\xbb\xbf# hot ones\r\n\r\n  step  # tiny\r\n\tcoll*\r\n' >windows
printf 'step\r\ncoll*\r\n' | iconv -t UTF-16 >wide
for list in plain windows; do
    hone optimize -q prog --stress 1 --skip-file "$list"
    expect_same_file prog.fdpr expected
done

expect_status 0 hone optimize prog --stress 1 --only-file <(cat windows) --json
expect_json '.rows[0].functions == 2' stdout

echo '# nothing' >none
expect_error 'none: names no function' hone optimize prog --stress 1 --only-file none
expect_error 'prog: is not a text file' hone optimize prog --stress 1 --skip-file prog
expect_error 'wide: .*save it as UTF-8' hone optimize prog --stress 1 --skip-file wide
printf 'step\r\n# caf\xe9\r\n' >latin
expect_error 'latin: line 2 is not UTF-8' hone optimize prog --stress 1 --skip-file latin
