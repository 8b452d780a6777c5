# Instructions are objdump's, under their lines of source.
. "$TESTS/api/common.bash"

mkdir sources
cp "$HERE"/programs/{shop.c,orders.c,scale.h} sources
build sources/shop.c sources/orders.c -g -O1

expect_status 0 hone inspect prog --disasm total --json
jq -r '.rows[] | "\(.address) \(.bytes)"' stdout >ours
objdump --disassemble=total --insn-width=15 prog |
    awk -F'\t' '/^ *[0-9a-f]+:\t/ { gsub(/[ :]/, "", $1); gsub(/ /, "", $2); print "0x" $1, $2 }' >theirs
diff theirs ours

expect_status 0 hone inspect prog --disasm total
expect_match "scale.h:$(line_of INNERMOST scale.h) \(inlined at line $(line_of OUTERMOST orders.c)\)  return value \* factor" stdout
expect_match 'call 0x[0-9a-f]+  <abort@plt>' stdout
expect_match "\(%rip\).*# $(start_of factor prog)\$" stdout
expect_status 0 hone inspect prog --disasm total --intel
expect_match '\[rip\+0x' stdout

build_library loops.so loops.c
expect_status 0 hone inspect loops.so --disasm multiply
expect_match '  movsd \(' stdout
expect_match '  jne 0x' stdout
expect_status 0 hone inspect loops.so --disasm use@plt
expect_match '  jmp \*0x[0-9a-f]+\(%rip\)  <use>' stdout

mv sources moved
expect_status 0 hone inspect prog --disasm total
expect_no_match 'return value' stdout
expect_status 0 hone inspect prog --disasm total --source-dir moved
expect_match 'return value' stdout

strip prog
expect_status 0 hone inspect prog --disasm "fn_$(sed -n '1s/0x\(.*\) .*/\1/p' ours)"
expect_match 'has no debug information' stderr
expect_match '^loop, depth 1:$' stdout

# The size of a lone operand is given, and x87's subtractions mean what they do to an assembler.
cat >expected <<'END'
divq (%rdi)
idivl (%rdi)
lock incw (%rdi)
notb (%rdi)
cvtsi2sdq (%rdi), %xmm0
flds (%rdi)
fmull (%rdi)
fstpt (%rdi)
filds (%rdi)
fistpll (%rdi)
fldcw (%rdi)
fnstenv (%rdi)
fbld (%rdi)
fsubrp %st0, %st1
fdiv %st0, %st2
fsub %st1, %st0
ret
END
{
    printf '.type sizes, @function\nsizes:\n'
    sed -E 's/%st0/%st/; s/%st([0-9])/%st(\1)/' expected
    echo '.size sizes, . - sizes'
} >sizes.s
gcc -shared -nostdlib -o sizes.so sizes.s
hone inspect -q sizes.so --disasm sizes --json | jq -r '.rows[].text' | diff expected -
expect_status 0 hone inspect sizes.so --disasm sizes --intel
expect_match ' div qword ptr \[rdi\]' stdout
expect_match ' fld dword ptr \[rdi\]' stdout
