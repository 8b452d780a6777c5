# Two recordings are compared path by path, and by weight where their rates differ.
. "$TESTS/report/common.bash"

printf '%s\n' 'main;parse;alloc 200' 'main;solve;alloc 400' 'main;solve;solve 398' 'main;gone 2' >old
printf '%s\n' 'main;parse;alloc 210' 'main;solve;alloc 100' 'main;solve;solve 398' 'main;new 90' >new
node='"\(.depth)\(.name):\(.total_before):\(.total)"'

report new --diff old --tree
expect_rows "$node" \
    '1main:1000:798 2solve:798:498 3alloc:400:100 3solve:398:398 2parse:200:210 3alloc:200:210 2new:0:90 2gone:2:0'
expect_rows '.parent // "-" | tostring' '- 0 1 1 0 4 0 0'
expect_rows 'select(.name == "alloc") | "\(.change):\(.significant)"' '-0.3:true 0.01:false'
report new --diff old --depth 2 --min-share 5
expect_rows "$node" '1main:1000:798 2solve:798:498 2parse:200:210 2new:0:90'
report new --diff old --flatten --focus solve
expect_rows "$node" '1solve:798:498 2alloc:400:100'
hone report new --diff old --tree >text
expect_match '^ +400 +100 +-30.0% +±4.4 +\* .*│ ├ alloc$' text

python3 -B - "$TESTS/recording/programs" <<'END'
import sys
sys.path.append(sys.argv[1])
from perf_data import as_pipe, attr, record, sample, text, words
for name, period in ("cycles:u", 300), ("cycles:ppp", 100), ("irq:entry", 1), ("irq:exit", 1):
    with open(name, "wb") as file:
        file.write(as_pipe([attr(0)], record(78, words(2, 1) + text(name)) +
                           sample(1, 7, 0x1000, period=period)))
END
report cycles:u --diff cycles:ppp
expect_rows '"\(.self_before):\(.self) \(.self_weight_before):\(.self_weight) \(.change)"' '1:1 100:300 2'
expect_error 'compare recordings of one event' hone report irq:entry --diff irq:exit
