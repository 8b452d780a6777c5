# A stack that is longer than a sample's copy is joined to its root, and to the right one.
. "$(dirname "$0")/common.bash"
need_sampling

build shapes.c
# The last shape keeps the process alive while the recorder catches up.
expect_status 0 hone record -- ./prog deep left right other_stack three
expect_match ' [1-9][0-9]{2,} joined' stderr
fold
expect_samples 50 '_start;.*;main;deep;(recurse;){101}spin'
expect_samples 30 '_start;.*;main;left;huge_frame;spin'
expect_samples 30 '_start;.*;main;right;huge_frame;spin'
expect_samples 15 '_start;.*;main;other_stack;raise_with;.+;handler;spin'
expect_no_match ';(left|right);recurse|;deep;huge_frame' stacks

hone record -q --stack 1 -- ./prog thin three
fold
expect_samples 15 '_start;.*;main;thin;(thin_recurse;){201}plain;spin'

# With neither tables nor frame pointers, a stack is marked and counted.
build shapes.c -fno-asynchronous-unwind-tables -fomit-frame-pointer
expect_status 0 hone record -- ./prog plain
expect_match ' [1-9][0-9]+ cut short' stderr
fold
expect_samples 15 '\[cut\];spin'
