# Functions are chosen by glob, module and size, in stripped libraries too.
. "$TESTS/trace/common.bash"

need_dynamic_linking
build_library libplugin.so plugin.c -s
build_library later.so plugin.c -s
build_with_libraries host.c libplugin.so

# What the program lacks is looked for in its libraries.
traced -F 'plugin_*' -F main -- ./prog
expect_calls main=1 plugin_small=2 plugin_large=1
expect_row calls.json plugin_small '.module == "libplugin.so"'

traced --module plugin --skip '*small' -- ./prog
expect_calls main=0 plugin_small=0 plugin_large=1
traced --module 'libplug*' --min-size 200 -- ./prog
expect_calls plugin_small=0 plugin_large=1
traced --module ./later.so -- ./prog
expect_calls plugin_small=20
traced --mirror -F main -F plugin_small -- ./prog
expect_calls main=1 plugin_small=2

# A program that another starts, with nothing in its environment.
traced --module ./prog -F main -- env -i ./prog
expect_calls main=1

expect_error "no function matches 'mian'" hone trace -F main -F mian -- ./prog
expect_error "no library that matches 'libnone'" hone trace --module libnone -- ./prog
expect_error 'no function is left' hone trace --min-size 1M -- ./prog
expect_calls main=1
