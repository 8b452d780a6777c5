# Folded stacks are read however they were saved, and a bad line loses only itself.
. "$TESTS/recording/common.bash"

printf '%s\n' '# a comment' 'main;Thread #1;f(int, char) 30' '' 'main;g	10 ' 'main; g 2.0' 'never 0' >plain
printf '%s\n' 'main;Thread #1;f(int, char) 30' 'main;g 12' >expected
{ printf '\xef\xbb\xbf' && sed 's/$/\r/' plain; } >windows
for file in plain windows; do
    folded $file 2>stderr | sort >found
    expect_same_file found expected
    expect_lines 0 stderr
done

iconv -t UTF-16 plain >wide
expect_error 'save it as UTF-8' hone report wide
printf 'caf\xe9 3\n' >latin
folded latin 2>stderr >found
expect_same_file found latin
expect_match 'line 1 is not UTF-8' stderr

{ cat plain && printf 'main;cut-sho'; } >short
folded short 2>stderr | sort >found
expect_same_file found expected
expect_match 'line 7 is not a stack' stderr

printf 'a 30000000000\nb 10000000000\n' >large
expect_status 0 hone report --json large
expect_json '[.rows[].self] == [30000000, 10000000]' stdout
expect_match 'divided by 1000' stderr

printf 'a 0.03\nb 0.01\n' >small
expect_status 0 hone report --json small
expect_json '[.rows[].self_share] == [0.75, 0.25]' stdout
expect_match 'multiplied by 1000$' stderr

echo 'just some words' >prose
: >empty
for file in prose empty "$HONE"; do expect_error 'is not a recording' hone report "$file"; done
