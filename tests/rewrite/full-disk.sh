# On a full disk the tool fails in one line and leaves things as they were, and a program still
# counts.
. "$TESTS/lib.sh"

if [[ -z ${INSIDE_NAMESPACE:-} ]]; then
    need_mount_namespace
    INSIDE_NAMESPACE=1 in_mount_namespace bash "$0"
    exit
fi

build counting.c -s
hone optimize -q prog --stress 1 -o earlier
KIND=static build counting.c
train plain 1 100
mkdir disk
mount -t tmpfs -o size=$(($(stat -c %s prog.nprof) + 100000)) tmpfs disk

cp earlier disk/out
head -c "$(stat -c %s prog.nprof)" /dev/zero >disk/filler
expect_error 'disk/out.*[Nn]o space' hone optimize prog -o disk/out
rm disk/filler
# Now the profile fits, but not beside the program.
expect_error 'disk/.*[Nn]o space' hone instrument prog -o disk/out -f disk/profile
expect_equal "$(ls -A disk)" out
expect_same_file disk/out earlier

# A profile with holes would end the program with SIGBUS here.
hone instrument prog -o counter -f disk/profile
expect_status 1 dd if=/dev/zero of=disk/filler bs=4k
same_output ./counter plain 1 100
expect_equal "$(calls_of tick disk/profile)" 100

expect_error 'disk/another.*[Nn]o space' hone instrument prog -o second -f disk/another
expect_no_file second
expect_no_file disk/another
