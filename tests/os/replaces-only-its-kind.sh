# Each output replaces its own kind of file, and an empty one, but no other kind and no input.
. "$TESTS/os/common.bash"

build work.c -g
build -o other work.c -O1
train
hone record -q -e cpu-clock -- ./prog >/dev/null
hone trace -q -- true
ln -s "$HONE" fdpr
cp "$TESTS/programs/work.c" source
printf 'Copyright 2020\nAll is well.\n' >notes
gzip -1 <source >archive

# A kind of file, and a command that writes one to the name after it.
writers=(
    'program:hone optimize -q prog -o' 'program:hone instrument -q prog -f spare -o'
    'live:hone instrument -q prog -o counter -f' 'merged:hone profile merge -q prog.nprof -o'
    'recording:with_true record' 'trace:with_true trace' 'page:hone view -q --no-open hone.data -o'
    'log:./fdpr -q -v 1 -3 prog --log' 'log:./fdpr -q -3 prog --log'
    'export:hone export hone.trace --format chrome -o' 'counts:with_true stat -I 1000 --format text'
)
for format in callgrind fdata lcov; do writers+=("export:hone export prog.nprof --format $format -o"); done
for format in callgrind chrome folded pprof; do writers+=("export:hone export hone.data --format $format -o"); done
for format in text csv json xml html; do writers+=("counts:with_true stat --format $format"); done

with_true() { hone "${@:1:$#-1}" -q -o "${!#}" -- true; }

declare -A samples=([source]=source [notes]=notes [archive]=archive [other]=other)
for writer in "${writers[@]}"; do
    kind=${writer%%:*}
    read -ra words <<<"${writer#*:}"
    : >out
    "${words[@]}" out >/dev/null
    "${words[@]}" out >/dev/null
    mv out "$kind.sample"
    rm -f out.old
    samples[$kind]=$kind.sample
done

declare -A tried
for writer in "${writers[@]}"; do
    kind=${writer%%:*}
    read -ra words <<<"${writer#*:}"
    [[ -z ${tried[$kind]:-} ]] || continue
    tried[$kind]=1
    for victim in "${!samples[@]}"; do
        [[ $victim != "$kind" ]] || continue
        cp "${samples[$victim]}" out
        expect_error 'out: is .*would replace; choose another name, or remove it' "${words[@]}" out
        expect_same_file out "${samples[$victim]}"
    done
done

# Inputs of the output's own kind, by any name.
hone export hone.data --format folded -o stacks
cp stacks before
ln stacks twin
expect_error 'twin: the output would replace an input' hone export stacks --format pprof -o twin
# shellcheck disable=SC2094
expect_error 'would replace an input' hone export - --format pprof -o stacks <stacks
expect_same_file stacks before
: >names
expect_error 'would replace an input' hone optimize prog --skip-file names -o names
expect_error 'would replace an input' hone optimize prog.instr -f prog.nprof -o ./prog.instr

# What the command itself makes is not replaced either, nor is a file in the place of the earlier one.
expect_error 'made: is a program' hone stat -q -o made -- cp prog made
expect_same_file made prog
cp source hone.data.old
expect_error 'hone.data.old: is a file that hone did not write' hone record -- true

# A link stays a link.
ln -s stacks link
hone export hone.data --format callgrind -o link
test -L link
expect_match '^# callgrind' stacks

# An original may give way to its own rewritten form, and come back.
cp prog installed
hone optimize -q prog -o installed
hone restore -q prog.instr -o installed
expect_same_file installed prog
expect_error 'other: is another program' hone restore prog.instr -o other
