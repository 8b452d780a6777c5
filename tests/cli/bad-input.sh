# A file that cannot be rewritten gets one line that names it, status 1, and no output.
. "$TESTS/lib.sh"

build work.c
echo 'not a program' >text
: >empty
head -c 3000 prog >truncated
cp prog aarch64
printf '\267' | dd of=aarch64 bs=1 seek=18 conv=notrunc status=none
mkdir folder

for file in text empty truncated aarch64 folder missing; do
    refused "$file" "$file: "
    expect_error "$file: " hone inspect "$file"
    expect_error "$file: " hone optimize "$file"
    expect_error "$file: " hone tune --binary "$file" -- ./prog
    expect_no_file hone.out
done
