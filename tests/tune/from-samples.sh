# Recordings, profiles and a running process give a folder, which says that it was not tried.
. "$TESTS/tune/common.bash"

need_mount_namespace
build_work_with_library
./prog >expected
for name in a b; do hone record -q -o $name.data -- ./prog >/dev/null; done

# untried NAME...
untried() {
    local name
    for name; do expect_equal "$(verdict_of "$name")" kept; done
    expect_json '.ratio == null and all(.rows[]; (.checked or .measured) | not)' stdout
    has_symbol collatz__fdpr_old hone.out/files/prog
    same_output hone run -- ./prog
}

expect_status 0 hone tune -f a.data b.data --json
untried prog libspin.so

train
expect_status 0 hone tune -f prog.nprof --json
untried prog
expect_equal "$(calls_of collatz hone.out/profiles/prog.nprof)" 1

expect_status 2 hone tune -f a.data -- ./prog
expect_error 'missing.data' hone tune -f missing.data

compile -o again -x c - <<<'int system(const char *); int main(void) { while (!system("./prog")); }'
./again >/dev/null &
trap 'kill $!' EXIT
expect_status 0 hone tune -p $! --seconds 1 --json
kill -0 $!
untried prog
