# Runs the commands of docs/postgresql.md, as printed, on a scratch copy of the server.
# shellcheck source-path=SCRIPTDIR/../..
. "$TESTS/lib.sh"

installed=/usr/lib/postgresql/15
((EUID == 0)) || skip "the guide is for root"
[[ -x $installed/bin/postgres ]] || skip "PostgreSQL 15 is not installed"
need_mount_namespace

# The server finds its shared files relative to itself.
chmod 755 .
mkdir -p usr/lib/postgresql steps root/lib/systemd/system
cp -a $installed usr/lib/postgresql
cp "$HONE" hone
ln -s /usr/share usr/share
awk '/^```$/ { file = "" } file { print >file } /^```sh$/ { file = "steps/" ++count }' \
    "$TESTS/../docs/postgresql.md"
expect_equal "$(cd steps && echo *)" '1 2 3 4 5 6'

# In place of the guide's first block.
top=$PWD
export BIN=$top/usr/lib/postgresql/15/bin WORK=$top/work TUNED=$top/tuned SERVICE=scratch SAMPLING=3
export TRANSACTIONS=${TRANSACTIONS:-100} OPTIONS=${OPTIONS---no-measure}
echo '[Service]' >root/lib/systemd/system/scratch.service

hone() {
    if [[ $1 == apply ]]; then set -- "$@" --root "$top/root"; fi
    "$top/hone" "$@"
}

live() { runuser -u postgres -- "$BIN/pgbench" -h "$top/live" "$@" postgres &>/dev/null; }

systemctl() {
    local launcher=()
    [[ $1 == restart ]] || return 0
    if [[ -e $top/root/etc/systemd/system/scratch.service.d ]]; then launcher=(hone run "$TUNED" --); fi
    "${launcher[@]}" runuser -u postgres -- "$BIN/pg_ctl" restart -s -D "$top/live" \
        -l "$top/live/log" -o "-k $top/live -F -c listen_addresses="
    PID=$(head -n 1 "$top/live/postmaster.pid")
}

# shellcheck disable=SC1090
step() { . "$top/steps/$1"; }

# serves_from FILE
serves_from() {
    expect_same_file "/proc/$PID/exe" "$1"
    live -n -c 2 -t 20
}

install -d -o postgres live
runuser -u postgres -- "$BIN/initdb" -D live -A peer --no-sync >/dev/null
trap 'runuser -u postgres -- "$BIN/pg_ctl" stop -s -m immediate -D "$top/live"' EXIT
systemctl restart
live -i
live -n -T 5 &
step 2
wait $!
nm "$TUNED/files/postgres" >"$top/symbols"
expect_match __fdpr_old "$top/symbols"

step 3
step 4
serves_from "$TUNED/files/postgres"

strip -R .gnu_debuglink -o "$top/upgrade" "$BIN/postgres"
mv "$top/upgrade" "$BIN/postgres"
systemctl restart
serves_from "$BIN/postgres"
step 5
serves_from "$TUNED/files/postgres"
step 6
serves_from "$BIN/postgres"
