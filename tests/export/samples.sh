# Each format's own reader finds the report's numbers in the export.
. "$TESTS/report/common.bash"

build split.c -g
record -- ./prog 400
report
all=$(jq .samples rows)
total_of() { sum total ".name == \"$1\""; }

hone export --format folded -o folded
perl /usr/share/perl5/Devel/NYTProf/flamegraph.pl folded 2>stderr | tr -d , >flames.svg
expect_lines 0 stderr
for name in heavy stir; do
    expect_match "<title>$name \($(total_of $name) samples" flames.svg
done

hone export hone.data --format pprof -o profile.pb.gz
pprof() { HOME=$PWD go tool pprof -sample_index=samples -nodefraction=0 "$@" profile.pb.gz; }
pprof -top >top 2>stderr
expect_lines 0 stderr
expect_match "100% of $all total" top
expect_match "^ *$(sum self '.name == "heavy"') .* $(total_of heavy) +[0-9.]+%  heavy$" top
expect_match " $(total_of stir) +[0-9.]+%  stir \(inline\)$" top
pprof -top -lines >top
expect_match "heavy .*split.c:$(line_of heavy split.c)$" top

hone export --format chrome -o trace.json
read_chrome trace.json >slices
expect_json '.warnings == []' slices
expect_json '[.rows[] | select(.name == "stir") | [.thread, .parent]] | unique == [["prog", "light"]]' slices
expect_json "([.rows[] | select(.name == \"heavy\").ms] | add) * 1e6 / $(sum total_weight '.name == "heavy"') |
    . > 0.5 and . < 2" slices

hone export --format callgrind -o callgrind.out
callgrind_annotate --inclusive=yes --threshold=100 callgrind.out 2>stderr | tr -d , >annotated
expect_lines 0 stderr
expect_match "^ *$all .*PROGRAM TOTALS" annotated
for name in main heavy light; do
    expect_match "^ *$(total_of $name) .*split.c:$name " annotated
done
expect_match '^ *[0-9]+ .*// heavy$' annotated

# Recursion, and names that each format must escape.
printf '%s\n' 'main;f;g;f 3' 'main;f 1' 'main;say "a\b" <é> 2' >odd
hone export odd --format callgrind -o callgrind.out
callgrind_annotate --inclusive=yes --threshold=100 callgrind.out >annotated
expect_match '^4 .*:f ' annotated
expect_match '^3 .*:g ' annotated
hone export odd --format chrome -o - >trace.json
expect_json '[.traceEvents[] | select(.ph == "X") | [.name, .dur / 1000]] ==
    [["main", 6], ["f", 4], ["g", 3], ["f", 3], ["say \"a\\b\" <é>", 2]]' trace.json
