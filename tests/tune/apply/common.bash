# shellcheck shell=bash
# A tuned program and library in `tree`, with hard links, and their untouched twins in `before`.
. "$TESTS/tune/common.bash"

mkdir -p tree/bin tree/lib tree/libexec
build_library tree/lib/libspin.so spin.c
build work.c -o tree/bin/prog -DWITH_LIBRARY tree/lib/libspin.so "-Wl,-rpath,$PWD/tree/lib"
ln tree/bin/prog tree/libexec/twin
tree/bin/prog >expected
hone tune -q --no-measure --named-only --binary tree/bin/prog --binary tree/lib/libspin.so \
    -- tree/bin/prog
cp -a tree before

# All that must stay the same about the files, and that there are no others.
describe() { find tree ! -type d -printf '%p %U:%G %m %n %T@\n' | sort; }

is_applied() {
    expect_same_file tree/bin/prog hone.out/files/prog
    expect_same_file tree/lib/libspin.so hone.out/files/libspin.so
    test tree/bin/prog -ef tree/libexec/twin
}

is_original() {
    expect_same_file tree/bin/prog before/bin/prog
    expect_same_file tree/lib/libspin.so before/lib/libspin.so
    test tree/bin/prog -ef tree/libexec/twin
}
