# Every hard link of an original is covered.
. "$TESTS/tune/common.bash"

need_mount_namespace
build work.c
mkdir -p far/away
ln prog twin
ln prog far/away/twin
tune_prog -q -- ./prog

runs_copy hone.out/files/prog hone run hone.out -- ./twin print-size
runs_copy hone.out/files/prog hone run hone.out -- far/away/twin print-size
