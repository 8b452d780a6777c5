# Instrumenting again loses no counts.
. "$TESTS/profile/common.bash"

build shop.c
train
expect_status 0 hone instrument prog
expect_match 'prog.nprof: keeps its counts' stderr
./prog.instr >/dev/null
expect_equal "$(calls_of price_of)" 16000

build shop.c -DEDITED
expect_status 0 hone instrument prog
expect_match 'now in prog.nprof.old' stderr
expect_equal "$(calls_of price_of) $(calls_of price_of prog.nprof.old)" '0 16000'

# An empty profile does not take the place of those.
hone instrument -q prog --exact
expect_equal "$(calls_of price_of prog.nprof.old)" 16000

cp prog other
expect_error 'prog.nprof: is the live profile of .*/prog' hone instrument other -f prog.nprof
