# Every command in the overview has help with an example, and the manual names its options.
. "$TESTS/lib.sh"

expect_status 0 hone --version
expect_match '^hone [0-9]+\.[0-9]+' stdout

hone --help | sed -En '/^Commands:/,/^$/s/^  ([a-z]+( [a-z]+)?)  .*/\1/p' >commands
expect_match '^profile show$' commands
while read -ra words; do
    expect_status 0 hone "${words[@]}" --help
    expect_match "^Usage: hone ${words[*]} " stdout
    expect_match "^  hone ${words[*]} " stdout
    expect_no_match '.{81}' stdout
    sed -En 's/^  (-.,|   ) (--[a-z-]+).*/\2/p' stdout >>options
done <commands
cat "$TESTS"/../docs/*.md >manual
while read -r option; do
    expect_match "${option}[ \`]" manual
done <options

expect_status 0 hone help optimize
expect_match '^  split-cold ' stdout
