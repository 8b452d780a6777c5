# Boots Debian's systemd from a scratch root, where service.guest tunes and upgrades a service.
# shellcheck source-path=SCRIPTDIR/../..
. "$TESTS/tune/common.bash"

((EUID == 0)) || skip "making a root needs root"
command -v mmdebstrap qemu-system-x86_64 >/dev/null || skip "mmdebstrap or QEMU is not installed"

libraries=$(ldd "$HONE" | awk '$3 { sub(".*/", "*/", $3); print $3 }' | xargs dpkg-query -S |
    cut -d: -f1 | sort -u | paste -sd,)
mmdebstrap --quiet --variant=essential --include="systemd-sysv,$libraries" bookworm root
kernel=$(apt-cache depends linux-image-cloud-amd64 | awk '/Depends/ && !seen++ { print $2 }')
apt-get -qq download "$kernel" 2>/dev/null
dpkg-deb --fsys-tarfile ./*.deb | tar -xO --wildcards './boot/vmlinuz-*' >kernel

build work.c spin.c
install -D prog 'root/opt/my "prog":5%/prog'
build work.c spin.c -fstack-protector-all -g
install prog root/opt/upgraded
install "$HONE" root/usr/bin/hone
install "$TESTS/install/slow/service.guest" root/opt/check
cat >root/etc/systemd/system/check.service <<'END'
[Service]
Type=oneshot
ExecStart=/opt/check
ExecStopPost=systemctl poweroff -ff
StandardOutput=tty
TTYPath=/dev/ttyS0
END

mke2fs -q -t ext4 -d root disk 512M
qemu-system-x86_64 -accel tcg -cpu max -m 512 -display none -nic none -no-reboot -kernel kernel \
    -append 'root=/dev/nvme0n1 rw quiet console=ttyS0 panic=-1 systemd.unit=check.service' \
    -serial file:console \
    -drive file=disk,format=raw,if=none,id=disk -device nvme,serial=1,drive=disk
grep -q '^all as expected' console || fail "$(tail -n 40 console)"
