# Files that the command writes are checked too, and left as the original writes them.
. "$TESTS/tune/common.bash"

need_mount_namespace
build work.c
mkdir objects
echo './prog print-size >objects/result' >job

expect_status 1 tune_prog -- sh job
expect_match 'dropped .*objects/result' stderr
expect_equal "$(tail -n 1 objects/result)" "$(size_of prog)"

# So are a new file, an empty one that fills, and one behind a linked folder.
mkdir -p work elsewhere
cp prog work
cd work || exit
ln -s ../elsewhere linked
differs='./prog >/dev/null; cmp -s prog ../prog ||'
for script in "$differs echo >new" ": >log; $differs echo >log" "echo >linked/a; $differs echo a >linked/a"; do
    echo "$script" >job
    expect_status 1 tune_prog -- sh job
    expect_match 'dropped .*\((new|log|linked/a)\)' stderr
done
