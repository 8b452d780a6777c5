# Names are found in a container and after a move, and never in a file that is not the one that ran.
. "$(dirname "$0")/common.bash"
need_perf_events

mkdir built
build shapes.c -g
mv prog built/prog
hone record -q -- built/prog plain
mv built shipped
fold
expect_match 'built/prog: is missing; .* --binary-dir' warnings
expect_no_match ';spin[; ]' stacks
hone export --format folded --binary-dir shipped >stacks
expect_samples 15 ';main;plain;spin'
build unusual.c -pthread
hone export -q --format folded --binary-dir . >stacks
expect_no_match ';spin[; ]' stacks

need_mount_namespace
mkdir inside
objcopy --only-keep-debug shipped/prog prog.debug
objcopy --strip-all --add-gnu-debuglink=prog.debug shipped/prog stripped
tar cf image.tar --remove-files stripped prog.debug
apart=(unshare --map-root-user --mount --pid --fork sh -c)
"${apart[@]}" true || skip "namespaces for process IDs are forbidden here"
hone record -q -- "${apart[@]}" 'mount -t tmpfs none inside && tar xf image.tar -o -C inside &&
    exec inside/stripped plain plain plain plain plain plain'
hone report -q --json --by line >lines.json
expect_json '.rows | max_by(.self) | .name == "spin" and (.file | endswith("spin.h"))' lines.json

hone record -q -- "${apart[@]}" 'mount -t tmpfs none /tmp && exec ./prog generated'
fold
expect_samples 100 'generated [0-9]+$'
