# Samples go to the code that was there at the time: loaded, replaced, generated or rebuilt.
. "$(dirname "$0")/common.bash"
need_sampling

build shapes.c
build_library first.so plugin.c -DNAME=in_first
build_library second.so plugin.c -DNAME=in_second
expect_status 0 hone record -- ./prog plugins generated
rm "$(cat stdout)"
fold
expect_samples 40 ';main;plugins;(call_plugin;)?enter;in_first;spin'
expect_samples 40 ';main;plugins;(call_plugin;)?enter;in_second;spin'
expect_samples 15 ';main;generated;made at run time'
expect_no_match replaced stacks

build_library first.so plugin.c -DNAME=in_third -O0
fold
expect_match 'first.so: changed since it was recorded' warnings
expect_no_match 'in_first|in_third' stacks
expect_samples 40 'in_second'

# Without a build ID, its size and time tell.
build shapes.c -Wl,--build-id=none
hone record -q -- ./prog plain
fold
expect_lines 0 warnings
touch -d '1 hour ago' prog
fold
expect_match 'prog: changed since' warnings
