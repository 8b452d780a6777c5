# A folder of the first format must open in every later release.
. "$TESTS/tune/common.bash"

need_mount_namespace
mkdir -p old/files
echo original >'a 100% file'
echo copy >old/files/kept
sed "s|@HERE@|$(pwd -P)|" "$HERE/fixtures/manifest-v1" >old/manifest
cp old/manifest whole

expect_equal "$(hone run old -- cat 'a 100% file')" copy

head -n 20 whole >old/manifest
expect_error 'is damaged' hone run old -- true
sed 's|^name kept|name ../kept|' whole >old/manifest
expect_error 'is damaged' hone run old -- true
sed '1s/1$/999/' whole >old/manifest
expect_error 'newer hone' hone run old -- true
