# Labels as values: in tables, stored in threaded code, compared, subtracted, and swapped at run
# time. The interpreters must stay in new code.
. "$TESTS/lib.sh"

build computed-goto.c
rewritten main by_table by_local_table by_offset by_changing_table threaded
survives_rewriting
