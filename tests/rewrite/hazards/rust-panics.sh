# Rust's panics unwind through copies, run destructors, and are caught, in threads too.
. "$TESTS/lib.sh"

build_rust rust-panics.rs
if [[ $LINKER,$KIND == mold,static ]] && ! ./prog >/dev/null; then
    skip "this mold links a static Rust program that crashes as it starts"
fi
rewritten descend evaluate
survives_rewriting
