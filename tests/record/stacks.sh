# Stacks are whole without frame pointers: through signal frames, the vDSO and realigned frames, and
# in threads and children.
. "$(dirname "$0")/common.bash"
need_sampling

build shapes.c -fomit-frame-pointer
expect_status 0 hone record -- ./prog plain signalled clocks realigned thread forked
expect_match '^hone: .*hone.data: [0-9]+ samples of (cpu-clock(:u)?|timer) .* [0-9]+ lost, [0-9]+ cut' stderr
fold
expect_whole_stacks
hone report --by thread --json >threads.json
expect_json 'any(.rows[]; .name | contains("busy worker"))' threads.json
hone report --by module --json >modules.json
expect_json 'any(.rows[]; .name == "[vdso]" and .self >= 10)' modules.json

# A static program has no .eh_frame_hdr, and here no table of its own either.
KIND=static build shapes.c -Wl,--no-eh-frame-hdr -o static 2>/dev/null
build shapes.c -fno-asynchronous-unwind-tables -fno-omit-frame-pointer -o chained
hone record -q -- sh -c './static plain; exec ./chained realigned'
fold
expect_samples 15 '_start;.*;main;plain;spin'
expect_samples 15 '_start;.*;main;realigned;realigned_by;spin'

# A function of no bytes can hide the next one from .eh_frame_hdr.
build after-empty.c -fomit-frame-pointer -fuse-ld=lld -o after-empty
hone record -q -- ./after-empty
fold
expect_samples 15 '_start;.*;main;after_empty;work;spin'

hone record -q --stack 0 -- ./prog plain
fold
expect_samples 15 '(^|;)spin [0-9]+$'
expect_no_match 'main;|\[cut' stacks
