# shellcheck shell=bash
. "$TESTS/lib.sh"
HERE=$TESTS/tune

# tune_prog [OPTION...] -- COMMAND...: tunes `prog` alone, without timing it.
tune_prog() { hone tune --no-measure --named-only --binary prog "$@"; }

# verdict_of NAME: what the JSON in `stdout` says of that file.
verdict_of() { jq -r --arg name "$1" '.rows[] | select(.name == $name) | .verdict' stdout; }

size_of() { stat -c %s "$1"; }

# runs_copy FILE COMMAND...: COMMAND ends in `prog print-size`, and it is FILE that runs.
runs_copy() {
    local size
    size=$(size_of "$1")
    shift
    expect_status 0 "$@"
    expect_equal "$(tail -n 1 stdout)" "$size"
}

build_work_with_library() {
    build_library libspin.so spin.c
    build_with_libraries work.c -DWITH_LIBRARY libspin.so
}

# A child's peak memory cannot be told from hone's own while that is larger.
need_known_peak() {
    if [[ $(ldd "$HONE") == *libasan* ]]; then skip "a sanitized hone is larger than the command"; fi
}
