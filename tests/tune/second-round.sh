# Samples of an optimized file count for the code that it stands for, inlined code too.
. "$TESTS/tune/common.bash"

need_mount_namespace
build work.c spin.c
./prog >expected
tune_prog -q -- ./prog

# fits PROFILE: the loop and the function that was inlined into it both ran, and little else did.
fits() {
    expect_status 0 hone profile show --json "$1"
    expect_json '[.rows[] | select(.name == "collatz" or .name == "step") | .share] |
        length == 2 and min > 0.005 and add > 0.9' stdout
}

hone record -q -F 5000 -o tuned.data -- "$HONE" run -- ./prog >/dev/null
hone tune -q -f tuned.data --named-only --binary prog
fits hone.out/profiles/prog.nprof
has_symbol collatz__fdpr_old hone.out/files/prog
same_output hone run -- ./prog

strip -o shipped hone.out/files/prog
hone record -q -F 5000 -o shipped.data -- ./shipped >/dev/null
hone profile merge -q -o merged.nprof --binary prog shipped.data
fits merged.nprof

build work.c spin.c -O1
expect_error 'has no samples in prog' hone optimize prog -f shipped.data

# Samples of an applied copy serve once the original is back.
build work.c spin.c
tune_prog -q -- ./prog
compile -o again -x c - <<<'int system(const char *); int main(void) { while (!system("./prog")); }'
hone apply -q hone.out >/dev/null
./again >/dev/null &
trap 'kill $!' EXIT
hone record -q -F 5000 -o applied.data -p $! -- sleep 1
expect_error 'undo' hone tune -f applied.data
hone apply -q --undo hone.out >/dev/null
hone tune -q -f applied.data --named-only --binary prog
fits hone.out/profiles/prog.nprof
