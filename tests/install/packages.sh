# The .deb and the tarball each hold a hone that works with the checkout and the build hidden.
. "$TESTS/install/common.bash"

command -v dpkg-shlibdeps >/dev/null || skip "needs dpkg"
need_mount_namespace
MAINTAINER='Test <test@example.org>' DPKG_DEB_COMPRESSOR_TYPE=none \
    expect_status 0 "$TESTS/../packaging/make-packages" "${HONE%/*}" out
expect_lines 2 stdout
expect_lines 0 stderr
deb=$(echo out/*.deb)
expect_equal "hone $(dpkg-deb --field "$deb" Version)" "$(hone --version)"
expect_equal "$(dpkg-deb --contents "$deb" | awk '{ print $2 }' | sort -u)" root/root

dpkg-deb --raw-extract "$deb" root
(cd root && md5sum --quiet --check DEBIAN/md5sums)
test -s root/usr/share/zsh/vendor-completions/_hone
dpkg-deb --field "$deb" Depends >depends
readelf -d root/usr/bin/hone | sed -n 's/.*Shared library: \[\(.*\)\]/\1/p' >needed
expect_match libc needed
while read -r library; do
    dpkg-query --search "*/$library" | cut -d: -f1 >owners
    grep -qwFf owners depends || fail "no dependency gives $library"
done <needed
works_from "$PWD/root/usr"

notices=root/usr/share/doc/hone/notices
for library in $(sed 's/\.so.*//' needed | grep -vx 'lib[cm]\|lib.*san\|ld-.*') libiberty viewer; do
    expect_match '[Cc]opyright' "$notices/$library"
done
expect_match 'GNU LESSER GENERAL PUBLIC LICENSE' $notices/libiberty
expect_no_match '<script' $notices/viewer

mkdir unpacked
tar -xf out/*.tar.gz -C unpacked --strip-components=1
expect_same_file unpacked/bin/hone root/usr/bin/hone
diff -r unpacked/share/doc/hone/notices $notices
rm -r hone.out
# shellcheck disable=SC2016
in_mount_namespace sh -ec 'for folder; do mount -t tmpfs tmpfs "$folder"; done
    unpacked/bin/hone tune -q --no-measure -- ./prog' sh "${HONE%/*}" "${TESTS%/*}"
same_output hone.out/files/prog
