# A random C++ program throws, jumps and walks its stack, on paths that training never took.
. "$TESTS/lib.sh"

seed=${SEED:-$(cksum <<<"$VARIANT" | cut -d ' ' -f 1)}
echo "seed $seed"
python3 "$HERE/programs/generate.py" "$seed" >generated.cpp
flags=(-w -I"$HERE/programs")
if [[ $FEATURE == frame-pointers || $LEVEL == O0 ]]; then flags+=(-DFRAME_POINTERS); fi
# mold cannot link GCC's debug information for the large model.
if ((seed % 7 == 0)) && [[ $LINKER,$FEATURE != mold,large-model ]]; then flags+=(-g); fi
build generated.cpp "${flags[@]}"
launcher=()
if [[ $KIND == glibc ]]; then
    rewrite_glibc
    launcher=(env "LD_LIBRARY_PATH=$GLIBC/stressed")
fi

# The rates of detours, throws, jumps and walks. Training never makes a detour.
trainings=("0 0 0 0" "0 3 2 0" "0 0 0 0" "0 3 2 3")
read -ra rates <<<"${trainings[seed % 4]}"
train 1 "${rates[@]}"
optimize --disable inline -o promoted
hone optimize prog -O2 -o level-2 --json >summary.json
record_share summary.json
optimize -O3 -o level-3
strip -o stripped prog
hone optimize stripped --stress "$seed" -o stressed >/dev/null

input=(2 40 12 2 6)
./prog "${input[@]}" >expected
expect_no_match '^(thrown|jumped|walked|frames by [bt].*) 0$' expected
for output in prog.instr promoted level-2 level-3 stressed; do
    echo "running $output"
    check_marks "$output"
    expect_status 0 "${launcher[@]}" "./$output" "${input[@]}"
    diff expected stdout >&2 || fail "$output prints something else for: ${input[*]}"
    expect_lines 0 stderr
done

# branches FILE MNEMONIC: `from to` for each such branch between the entry parts of two functions.
branches() {
    objdump -d --no-show-raw-insn "$1" | awk -v mnemonic="^($2)\$" '
        /^[0-9a-f]+ </ { from = $2 }
        $2 ~ mnemonic && $4 ~ /^<[^+@]*>$/ && (from $4) !~ /__fdpr/ { print from, $4 }' | sort -u
}

comm -13 <(branches prog 'call|j.*') <(branches promoted 'call|j.*') >new-branches
expect_match '(indirect|virtual)_[0-9]+.*: ' new-branches
comm -23 <(branches promoted call) <(branches level-2 call) >inlined-calls
echo "$(wc -l <new-branches) promoted, $(wc -l <inlined-calls) inlined"
expect_true "$(wc -l <inlined-calls) >= 5"
