# Each folder has its own last recording.
. "$TESTS/report/common.bash"

build split.c
mkdir other
record -- ./prog 100
record -o later.data -- ./prog 101
(cd other && record -o own.data -- ../prog 102)

hone report >text
expect_match '^later.data: .* 101$' text
(cd other && hone report >text)
expect_match '^own.data: .* 102$' other/text
