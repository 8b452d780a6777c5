# A search keeps the choice that wins, and passes over one that loses or misbehaves.
. "$TESTS/tune/common.bash"

need_mount_namespace
build work.c
train
off=(--disable 'align,bypass-plt,promote-calls,huge-pages')
optimize "${off[@]}" -O2 -o high
optimize "${off[@]}" -O1 -o low
expect_status 1 cmp high low
cp prog original

# search SCRIPT: only the training run needs `prog`.
search() {
    expect_status 0 clocked tune --search "${off[@]}" -n 6 --json --named-only --binary prog -- sh -c \
        "cmp -s prog original || cmp -s prog high || cmp -s prog low || ./prog >/dev/null; $1"
}

search 'cmp -s prog low || spend 300'
expect_json '.chosen == "-O1 --disable align" and .rows[0].verdict == "kept"' stdout
expect_same_file hone.out/files/prog low
expect_match '^tried -O1 --disable align: faster' hone.out/manifest
expect_match '^tried -O1 --enable inline --disable align: (slower|no clear gain)' hone.out/manifest
expect_match '^pass split-cold$' hone.out/manifest
expect_no_match '^pass inline$' hone.out/manifest

search 'cmp -s prog high || spend 100; ! cmp -s prog low'
expect_json '.chosen | startswith("-O2")' stdout
expect_match '^tried -O1 --disable align: the command exited with status 1' hone.out/manifest
expect_match '^pass inline$' hone.out/manifest
