# An upgraded file is never overwritten, and a refusal of `apply` changes no file.
. "$TESTS/tune/apply/common.bash"

expect_error 'nowhere: no such folder' hone apply nowhere
expect_error 'tree: was not made by' hone apply tree
expect_error 'is at work here' flock hone.out "$HONE" apply hone.out

for file in bin/prog lib/libspin.so; do
    echo upgrade >>"tree/$file"
    cp -a tree upgraded
    expect_error "$file: has changed since" hone apply hone.out
    diff -r tree upgraded
    rm -r upgraded
    cp "before/$file" "tree/$file"
done

mv hone.out/files/libspin.so copy
expect_error 'libspin.so: is missing or damaged' hone apply hone.out
is_original
mv copy hone.out/files/libspin.so

hone apply -q hone.out
echo upgrade >tree/lib/libspin.so
expect_error 'libspin.so: has changed since' hone apply --undo hone.out
expect_equal "$(cat tree/lib/libspin.so)" upgrade
expect_same_file tree/libexec/twin before/bin/prog

need_mount_namespace
cp before/lib/libspin.so tree/lib
expect_error 'is a mount point' hone run hone.out -- "$HONE" apply hone.out
