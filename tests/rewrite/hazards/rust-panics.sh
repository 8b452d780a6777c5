# Rust's panics unwind through copies, run destructors, and are caught, in threads too.
. "$TESTS/lib.sh"

build_rust rust-panics.rs
if [[ $LINKER,$KIND == mold,static ]] && ! ./prog >/dev/null; then
    skip "this mold links a static Rust program that crashes as it starts"
fi
rewritten descend
# The large model's table of whole words is not cloned, so its cases run in old code.
if [[ $FEATURE == large-model ]]; then copied evaluate; else rewritten evaluate; fi
survives_rewriting
