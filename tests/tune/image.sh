# An image is trained as its settings say, and gains one layer, which holds only the copies.
. "$TESTS/tune/common.bash"

need_mount_namespace
rootless=--rootless=$( ((EUID)) && echo true || echo false)
KIND=static-musl build contained.c spin.c
umoci init --layout images
umoci new --image images:app
umoci unpack "$rootless" --image images:app bundle
install -D -m 705 prog bundle/rootfs/app
install -d -m 777 bundle/rootfs/home
ln bundle/rootfs/app bundle/rootfs/home/twin
((EUID)) || chown 7:8 bundle/rootfs/app
umoci repack --image images:app bundle
umoci config --image images:app --config.entrypoint /app --config.cmd "$((EUID ? EUID : 9))" \
    --config.env 'GREETING=a b' --config.workingdir /home --config.user 9:9

UNWANTED=1 hone image -q --no-measure --named-only --binary /app oci:images:app docker-archive:tuned.tar
skopeo copy -q docker-archive:tuned.tar oci:images:tuned
for tag in app tuned; do skopeo inspect --config oci:images:$tag >$tag.json; done
expect_equal "$(jq -c '[.config, .rootfs.diff_ids[:-1]]' tuned.json)" \
    "$(jq -c '[.config, .rootfs.diff_ids]' app.json)"
layer=$(skopeo inspect oci:images:tuned | jq -r '.Layers[-1] | sub(":"; "/")')
expect_equal "$(tar -tf "images/blobs/$layer" | grep -v '/$\|^\.$' | sort | xargs)" 'app home/twin'

umoci unpack "$rootless" --image images:tuned after
has_symbol spin__fdpr_old after/rootfs/app
expect_equal "$(stat -c '%a %u %g %h' after/rootfs/app)" "$(stat -c '%a %u %g %h' bundle/rootfs/app)"
expect_equal "$(cd after/rootfs && echo * home/*)" 'app home home/twin'
expect_equal "$(after/rootfs/app)" "$(./prog)"

expect_status 1 hone image oci:images:app oci:images:failed -- /app 12345
expect_match 'exited with status 3' stderr
expect_error 'spell it as for skopeo' hone image images oci:images:failed
echo damage >>"images/blobs/$layer"
expect_error 'oci:images:tuned: skopeo' hone image oci:images:tuned oci:images:failed
expect_equal "$(umoci list --layout images | sort | xargs)" 'app tuned'
