# After Ctrl-C has ended the command, the results are saved, and a calling script stops.
. "$TESTS/record/common.bash"
need_sampling

# ending ACTION ARGUMENT...: how hone ends if its command signals it, and traps with ACTION.
ending() {
    python3 - "$1" "$HONE" "${@:2}" <<'END'
import signal, subprocess, sys
signal.signal(signal.SIGINT, signal.SIG_DFL)
work = "i=0; while [ $i -lt 30000 ]; do i=$((i + 1)); done"  # so that there are samples
script = f"trap '{sys.argv[1]}' INT; {work}; kill -INT $PPID; while :; do sleep 0.1; done"
print(subprocess.run([*sys.argv[2:], "--", "sh", "-c", script], stdout=sys.stderr).returncode)
END
}

for command in record stat trace; do
    expect_true "$(ending - $command -o $command.json) == -2"
    [[ -s $command.json ]] || fail "$command saved nothing"
    expect_true "$(ending 'exit 7' $command -o $command.json) == 7"
done
hone report record.json >table 2>warnings
expect_no_match 'truncated|not finished' warnings
