# At least 95% of the marked loops are found at exactly their line, at -O0 and at -O2; and at
# least 95% of all loops that are placed in these sources are at a marked line.
. "$TESTS/api/common.bash"

placed=0 well_placed=0
for LEVEL in O0 O2; do
    marked=0 found=0
    for way in gcc:loops.c clang:loops.c gcc:loops.cpp clang:loops.cpp gcc:loops.f90; do
        use_compiler "${way%:*}"
        source=${way#*:}
        build_library loops.so "$source" -g -fno-semantic-interposition
        grep -n '[/!] LOOP$' "$(source_path "$source")" | cut -d: -f1 >marks
        hone inspect loops.so --loops --json |
            jq ".rows[] | select(.file // \"\" | endswith(\"/$source\")) | .line" >lines
        hits=$(grep -cxFf lines marks)
        echo "$way -$LEVEL: $hits of $(wc -l <marks)"
        ((marked += $(wc -l <marks), found += hits))
        ((placed += $(wc -l <lines), well_placed += $(grep -cxFf marks lines)))
    done
    expect_true "marked >= 100 && 100 * found >= 95 * marked"
done
echo "at a marked line: $well_placed of $placed"
expect_true "100 * well_placed >= 95 * placed"
