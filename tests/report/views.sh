# Trees, callers, callees, focus and differences, on stacks whose sums are known.
. "$TESTS/report/common.bash"

cat >old <<'END'
main;parse;read 10
main;parse;ns::alloc(int) 20
main;solve 5
main;solve;step;ns::alloc(int) 400
main;solve;step;solve;step 565
END
row='"\(.name):\(.self):\(.total)"'
node='"\(.depth)\(.name):\(.total)"'

report old
expect_rows "$row" 'step:565:965 ns::alloc(int):420:420 read:10:10 solve:5:970 main:0:1000 parse:0:30'
expect_json '.rows[0] | .self_share == 0.565 and (.self_error - 0.0307 | fabs) < 0.0001' rows
report old --sort total --limit 2
expect_rows .name 'main solve'

report old --tree
expect_rows "$node" '1main:1000 2solve:970 3step:965 4solve:565 5step:565 4ns::alloc(int):400 2parse:30 3ns::alloc(int):20 3read:10'
expect_rows '.parent // "-" | tostring' '- 0 1 2 3 2 0 6 6'
report old --depth 2
expect_rows "$node" '1main:1000 2solve:970 2parse:30'
report old --tree --min-share 50
expect_rows .name 'main solve step solve step'
report old --bottom-up --depth 2
expect_rows "$node" '1step:565 2solve:565 1ns::alloc(int):420 2step:400 2parse:20 1read:10 2parse:10 1solve:5 2main:5'

report old --tree --focus step
expect_rows "$node" '1step:965 2solve:565 3step:565 2ns::alloc(int):400'
report old --bottom-up --focus solve
expect_rows "$node" '1solve:970 2step:565 3solve:565 4main:565 2main:405'
report old --focus 'pa*'
expect_rows "$row" 'ns::alloc(int):20:20 read:10:10 parse:0:30'

for name in alloc ns::alloc 'ns::alloc(int)'; do
    report old --callers "$name"
    expect_rows "$row" 'step:400:400 parse:20:20'
done
report old --callees step
expect_rows "$row" 'solve:0:565 ns::alloc(int):400:400'

sed 's/ 400/ 100/; s/;read 10/;load 12/; s/ 565/ 570/' old >new
report new --diff old
expect_rows '"\(.name):\(.change):\(.significant)"' \
    'ns::alloc(int):-0.3:true load:0.012:true read:-0.01:true step:0.005:false solve:0:false main:0:false parse:0:false'
report new --diff old --sort total --limit 1
expect_rows '"\(.total_before):\(.total)"' '420:120'

hone report old --tree --depth 2 >text
expect_match '^ *97.0% +±1.1 +0.5% +970 .* ├ solve$' text
