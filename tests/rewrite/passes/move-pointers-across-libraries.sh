# An exported function moves for the program, for dlsym, for dladdr and for its own library alike.
. "$TESTS/rewrite/passes/common.bash"

exported_address() { nm -D libpointer.so | awk '$3 == "exported" { print "0x" $1 }'; }

build_library libpointer.so pointer-library.c
build_with_libraries pointer-library-user.c libpointer.so
train_library libpointer.so

optimize_library libpointer.so -O3
same_output ./prog
has_symbol exported__fdpr_old libpointer.so
expect_true "$(exported_address) == $(address_of exported libpointer.so)"
strip libpointer.so
same_output ./prog

optimize_library libpointer.so -O3 --disable move-pointers
same_output ./prog
expect_true "$(exported_address) == $(address_of exported__fdpr_old libpointer.so)"
