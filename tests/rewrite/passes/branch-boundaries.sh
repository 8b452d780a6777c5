# For Skylake, no hot jump, call or fused pair crosses a 32-byte boundary or ends on one.
. "$TESTS/rewrite/passes/common.bash"

# Lists those that do, in the file `touching`.
find_touching() {
    local address bytes name start end previous=
    objdump --disassemble=many_branches --insn-width=15 prog.fdpr | grep -E '^ *[0-9a-f]+:' >code
    expect_true "$(grep -Ec '\bjn?e\b' code) >= 40"
    while IFS=$'\t' read -r address bytes name; do
        address=$((0x${address//[ :]/})) bytes=${bytes// /}
        end=$((address + ${#bytes} / 2))
        if [[ $previous != cmp* || $name != j* ]]; then start=$address; fi
        if [[ $name == @(j|call|ret)* ]] && ((start / 32 != end / 32)); then echo "$name"; fi
        previous=$name
    done <code >touching
}

build many-branches.c many-branches.S
train

for options in '-O1 --cpu zen3' '-O1 --cpu skylake --disable branch-boundaries'; do
    read -ra words <<<"$options"
    optimize "${words[@]}"
    same_output
    find_touching
    expect_match . touching
done

# At -O2 there are also the tests that promote the calls.
for level in -O1 -O2; do
    optimize "$level" --cpu skylake
    same_output
    find_touching
    expect_lines 0 touching
done
