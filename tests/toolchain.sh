# Builds test programs as $VARIANT says: COMPILER,LINKER,LEVEL,KIND, such as clang,lld,O3,static.
# The kind `glibc` is a PIE that runs on a rewritten C library.
IFS=, read -r COMPILER LINKER LEVEL KIND <<<"$VARIANT"

is_static() { [[ $KIND == static* ]]; }
need_dynamic_linking() { if is_static; then skip "needs dynamic linking"; fi; }

# For a test of what only one compiler does.
use_compiler() { COMPILER=$1; }

LINK_FLAGS=("-fuse-ld=$LINKER" "-Wl,-z,noexecstack")
if [[ $KIND == relr && $LINKER == bfd ]]; then
    LINK_FLAGS+=("-Wl,-z,pack-relative-relocs")
elif [[ $KIND == relr ]]; then
    # Debian 12's lld and mold omit a version that the loader demands with RELR, so do without it.
    LINK_FLAGS+=("-Wl,--pack-dyn-relocs=relr")
    KIND=static-pie
fi

# source_path NAME: a source is looked for here, then in $HERE, then among the shared ones.
source_path() {
    local folder
    for folder in "" "$HERE/programs/" "$HERE/" "$TESTS/programs/"; do
        if [[ -e $folder$1 ]]; then
            echo "$folder$1"
            return
        fi
    done
    fail "no source file $1"
}

# compile SOURCES-AND-FLAGS...
compile() {
    local word words=() driver=$COMPILER
    for word; do
        case $word in
        *.cpp) if [[ $COMPILER == gcc ]]; then driver=g++; else driver=clang++; fi ;;
        *.f90) driver=gfortran COMPILER=gfortran ;;
        esac
        if [[ $word == [^-]*.@(c|cpp|S|f90) ]]; then word=$(source_path "$word"); fi
        words+=("$word")
    done
    "$driver" "-$LEVEL" "${LINK_FLAGS[@]}" -I"$TESTS" -D_GNU_SOURCE -pthread "${words[@]}"
}

# build SOURCES-AND-FLAGS...: makes `prog`, or what a later -o names.
build() {
    local flags
    case $KIND in
    pie | relr | glibc) flags=(-fPIE -pie) ;;
    no-pie) flags=(-fno-pie -no-pie) ;;
    static) flags=(-fno-pie -static) ;;
    static-pie) flags=(-fPIE -static-pie) ;;
    *) fail "no such kind of program: $KIND" ;;
    esac
    compile -o prog "${flags[@]}" "$@"
}

# build_library NAME.so SOURCES-AND-FLAGS...
build_library() { compile -fPIC -shared "-Wl,-soname,${1##*/}" -o "$@"; }

# build_with_libraries SOURCES-AND-FLAGS...: `prog` finds libraries in the test's folder.
build_with_libraries() { build "$@" "-Wl,-rpath,$PWD"; }

# build_rust SOURCE
build_rust() {
    local flags=(-C "opt-level=${LEVEL#O}" -C "link-args=${LINK_FLAGS[*]}")
    COMPILER=rustc
    if is_static; then flags+=(-C target-feature=+crt-static); fi
    if [[ $KIND == no-pie || $KIND == static ]]; then flags+=(-C relocation-model=static); fi
    # The system's compiler comes before a personal one, so that results repeat.
    PATH=/usr/bin:$PATH rustc --edition 2021 "${flags[@]}" -o prog "$(source_path "$1")"
}
