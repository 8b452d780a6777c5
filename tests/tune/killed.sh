# Whichever step of tuning fails or is the last, the folder holds the earlier result or the new one,
# and can be tuned into again at once.
. "$TESTS/os/common.bash"

need_mount_namespace
echo 'int main(void) { return 0; }' >tiny.c
build tiny.c
cp prog other
quickly=(tune -q --no-measure --named-only --binary prog)
hone "${quickly[@]}" --binary other -O1 -o earlier -- sh -c './prog; ./other'
hone "${quickly[@]}" --only main -o later -- ./prog
expect_status 1 cmp earlier/files/prog later/files/prog

put_back() { rm -rf hone.out && cp -a earlier hone.out; }
remove() { rm -rf hone.out; }

tunes_again() {
    [[ ! -d hone.out ]] || wait_until flock -n hone.out true
    hone "${quickly[@]}" --only main -- ./prog
    expect_equal "$(cd hone.out && find . -mindepth 1 | sort | xargs)" \
        './files ./files/prog ./manifest ./profiles ./profiles/prog.nprof'
}

holds_either() {
    hone run hone.out -- sh -c 'cat prog other' >running
    cat later/files/prog other | cmp -s - running ||
        { (($1 != 0)) && cat earlier/files/{prog,other} | cmp - running; }
    tunes_again
}

at_each_call 'rename unlink unlinkat mkdir' put_back holds_either "${quickly[@]}" --only main -- ./prog
at_each_call 'rename linkat' remove tunes_again "${quickly[@]}" -- ./prog
expect_true "INJECTED >= 40"

# A child that has not been told to start ends with its parent, and so gives up the folder's lock.
remove
expect_status 137 strace -o /dev/null -e inject=sendto:signal=KILL "$HONE" "${quickly[@]}" -- touch ran
tunes_again
expect_no_file ran
