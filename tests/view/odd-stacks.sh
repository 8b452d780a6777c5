# In a browser, names that look like markup stay text, and a stack 5,000 frames deep renders.
. "$TESTS/view/common.bash"

name='</script><img src=x onerror=console.error(1)>'
cp "$HERE/programs/named.c" '<i>named.c'
gcc -O2 -g '<i>named.c' -o named
objcopy --redefine-sym "placeholder=$name" named
hone record -q -F 4000 -o '<u>.data' -- ./named 40000000 "$name"
hone trace -q --functions '*' -- ./named 1000
hone view -q '<u>.data' hone.trace
expect_no_match 'onerror=console' report.html

awk 'BEGIN { for (i = 1; i < 5000; i++) printf "level%d;", i; print "bottom 7"; print "other 3" }' \
    >deep.folded
hone view -q deep.folded -o deep.html
browse odd-stacks
