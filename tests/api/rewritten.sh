# In hone's own output, a function is one with its old body, whatever others share its name.
. "$TESTS/api/common.bash"

for name in first second; do
    compile -c namesake.c -g "-DNAME=$name" "-DNAME_TEXT=\"$name\"" -o $name.o
done
echo 'int first(int), second(int); int main(void) { return first(99) == second(99); }' >main.c
build main.c first.o second.o
train
# `first` stays where it is, and jumps to the old entry of its `work`.
optimize --skip first

starts_of() { nm -n "$2" | awk -v name="$1" '$3 == name { sub(/^0+/, "0x", $1); print $1 }'; }

# functions_at FILE ADDRESS...
functions_at() {
    for address in "${@:2}"; do
        hone inspect -q "$1" --cfg "$address" --json | jq -r '"\(.function) \(.address)"'
    done | sort -u
}

mapfile -t old_bodies < <(starts_of work prog)
for file in prog.fdpr prog.instr; do
    mapfile -t copies < <(starts_of work $file)
    functions_at $file "${old_bodies[@]}" >joined
    functions_at $file "${copies[@]}" | diff - joined
    expect_lines 2 joined
done
for cold in $(starts_of work.cold prog); do
    expect_status 0 hone inspect prog.fdpr --cfg "$cold" --json
    expect_json '.function == "work"' stdout
done

# Each function is listed once, where it now is.
hone inspect prog -f prog.nprof --json | jq -c '[.rows[] | [.name, .calls, .reason]] | sort' >before
for file in prog.instr prog.fdpr; do
    expect_status 0 hone inspect $file -f prog.nprof --json
    jq -c '[.rows[] | [.name, .calls, .reason]] | sort' stdout | diff before -
done
size=$(nm -S prog.fdpr | awk '$4 == "main" { print "0x" $2 }')
expect_json ".rows[] | select(.name == \"main\") | [.address, .size] ==
    [\"$(start_of main prog.fdpr)\", $((size))]" stdout
strip -o bare prog.fdpr
expect_status 0 hone inspect bare

# A profile has no counts for the blocks of a copy.
expect_error "prog.instr: was written by hone.*original" hone inspect prog.instr --loops -f prog.nprof
