# <hone/trace.h> needs no library, and its events keep one order across processes.
. "$TESTS/trace/common.bash"

need_dynamic_linking
strict=(-I"$INCLUDE" -Wall -Wextra -pedantic -Werror)
expect_marks() {
    traced --groups none -- ./prog
    hone events -q --json >events.json
    expect_json '[.rows[] | select(.name != "turn") | [.kind, .name, .value // .ending // empty]] == [
        ["instant", "a \"name\"\n"], ["instant", "b \"name\"\n"], ["begin", "first"],
        ["begin", "second"], ["end", "first"], ["instant", "level", -5], ["end", "second"],
        ["begin", "open"], ["end", "open", "unfinished"]] and .paused_ns > 0' events.json
    expect_json '[.rows[] | select(.name == "turn").value] == [range(200)]' events.json
}

build "${strict[@]}" -std=gnu89 -g marks.c
expect_marks
expect_json '.rows[0].site | startswith("main (marks.c:")' events.json
expect_calls first=1 turn=200
hone events -q >text
expect_match ' counter level = -5 ' text
expect_match ' mark a "name"\? ' text

cp "$HERE/programs/marks.c" marks.cpp
KIND=no-pie
build "${strict[@]}" marks.cpp
expect_marks

build "${strict[@]}" -DHONE_TRACE_DISABLE marks.c
traced --groups none -- ./prog
expect_calls turn=0
