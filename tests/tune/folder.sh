# Tuning again replaces a result, a failure keeps it, and other folders are refused.
. "$TESTS/tune/common.bash"

build work.c
build -o other picky.c
tune_prog -q -- ./prog
echo mine >hone.out/notes
cp hone.out/manifest before

expect_error 'status 1' hone tune -- false
expect_same_file hone.out/manifest before

hone tune -q --no-measure --named-only --binary other --skip picky -- ./other
expect_equal "$(cd hone.out && find . -type f | sort | xargs)" \
    './files/other ./manifest ./notes ./profiles/other.nprof'

mkdir documents
echo mine >documents/manifest
expect_error "documents: was not made by" tune_prog -o documents -- ./prog
expect_equal "$(ls -A documents) $(cat documents/manifest)" 'manifest mine'
expect_error 'before: cannot be the output folder' tune_prog -o before -- ./prog
