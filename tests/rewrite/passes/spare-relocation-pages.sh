# Once the loader has used a large table of relocations, its pages are given back. A program can
# still read them. Under a seccomp filter nothing is asked of the kernel.
. "$TESTS/rewrite/passes/common.bash"

need_glibc "DT_INIT's use"
KIND=pie build many-relocations.c
train
mapped_pages() { "$@" count | sed -n 1p; }

optimize
same_output
has_symbol main__fdpr_old
if grep -q 'Seccomp:.0' /proc/self/status; then expect_true "$(mapped_pages ./prog.fdpr) < 40"; fi
build confine.c -o confine
if ./confine /bin/true; then expect_true "$(mapped_pages ./confine ./prog.fdpr) > 200"; fi

optimize --disable spare-pages
expect_true "$(mapped_pages ./prog.fdpr) > 200"
