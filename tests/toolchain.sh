# Builds test programs as $VARIANT says: COMPILER,LINKER,LEVEL,KIND[,FEATURE], such as
# clang,lld,O3,static,lto. The kind `glibc` is a PIE that runs on a rewritten C library.
IFS=, read -r COMPILER LINKER LEVEL KIND FEATURE <<<"$VARIANT"

is_static() { [[ $KIND == static* ]]; }
is_musl() { [[ $KIND == *musl ]]; }
need_dynamic_linking() { if is_static; then skip "needs dynamic linking"; fi; }

# need_glibc WHAT
need_glibc() { if is_musl; then skip "musl has no $1"; fi; }

# For a test of what only one compiler does.
use_compiler() { COMPILER=$1; }

# For a test of a position-dependent program, whatever the variant's kind.
use_no_pie() { KIND=no-pie KIND_FLAGS=(); }

LINK_FLAGS=("-fuse-ld=$LINKER" "-Wl,-z,noexecstack")
KIND_FLAGS=()
if [[ $KIND == relr && $LINKER == bfd ]]; then
    KIND_FLAGS=("-Wl,-z,pack-relative-relocs")
elif [[ $KIND == relr ]]; then
    # Debian 12's lld and mold omit a version that the loader demands with RELR, so do without it.
    KIND_FLAGS=("-Wl,--pack-dyn-relocs=relr")
    KIND=static-pie
elif [[ $KIND == static-musl && $LINKER != gold ]]; then
    # musl-gcc names a loader even with -static, and lld and mold would obey.
    KIND_FLAGS=("-Wl,--no-dynamic-linker")
fi

case ${FEATURE:=plain} in
plain) FEATURE_FLAGS=() ;;
frame-pointers) FEATURE_FLAGS=(-fno-omit-frame-pointer -mno-omit-leaf-frame-pointer) ;;
stack-clash) FEATURE_FLAGS=(-fstack-clash-protection) ;;
shadow-stack) FEATURE_FLAGS=(-fcf-protection=full) ;;
lto) FEATURE_FLAGS=(-flto) ;;
large-model) FEATURE_FLAGS=(-mcmodel=large) ;;
*) fail "no such feature: $FEATURE" ;;
esac

# Debian's start-up files have no marks, so the linker would drop the compiler's unless forced.
if [[ $FEATURE == shadow-stack ]]; then
    case $LINKER in
    gold) skip "gold cannot mark a file for shadow stacks" ;;
    lld) LINK_FLAGS+=("-Wl,-z,shstk,-z,force-ibt") ;;
    *) LINK_FLAGS+=("-Wl,-z,shstk,-z,ibt") ;;
    esac
fi

# check_marks FILE: in a variant with shadow stacks, a program header still leads to the marks.
check_marks() {
    [[ $FEATURE == shadow-stack ]] || return 0
    readelf --notes --segments --wide "$1" >notes
    expect_match 'x86 feature: IBT, SHSTK' notes
    expect_match '^ +[0-9]+ +[.]note[.]gnu[.]property( [.]note[^ ]*)* $' notes
}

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

# on_musl DRIVER ARGUMENT...
on_musl() {
    local target=x86_64-linux-musl
    case $1 in
    gcc) musl-gcc "${@:2}" ;;
    clang)
        clang --target=$target -nostdlibinc -isystem /usr/include/$target \
            -B/usr/lib/$target -L/usr/lib/$target "${@:2}"
        ;;
    *) need_glibc "libraries for $1 here" ;;
    esac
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
    if [[ $FEATURE,$LINKER == lto,lld && $COMPILER != clang ]]; then
        skip "lld cannot read GCC's intermediate code"
    elif [[ $FEATURE,$LINKER,$COMPILER == lto,mold,gcc ]] && is_musl; then
        skip "this mold crashes on musl-gcc's intermediate code"
    fi
    local command=("$driver" "-$LEVEL" "${FEATURE_FLAGS[@]}" "${LINK_FLAGS[@]}" "${KIND_FLAGS[@]}"
        -I"$TESTS" -D_GNU_SOURCE -pthread "${words[@]}")
    if is_musl; then on_musl "${command[@]}"; else "${command[@]}"; fi
}

# build SOURCES-AND-FLAGS...: makes `prog`, or what a later -o names.
build() {
    local flags
    case $KIND in
    pie | relr | glibc | musl) flags=(-fPIE -pie) ;;
    no-pie) flags=(-fno-pie -no-pie) ;;
    static | static-musl) flags=(-fno-pie -static) ;;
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
    need_glibc "libraries for rustc here"
    case $FEATURE in
    frame-pointers) flags+=(-C force-frame-pointers) ;;
    lto) flags+=(-C lto) ;;
    large-model) flags+=(-C code-model=large) ;;
    esac
    if is_static; then flags+=(-C target-feature=+crt-static); fi
    if [[ $KIND == no-pie || $KIND == static ]]; then flags+=(-C relocation-model=static); fi
    # The system's compiler comes before a personal one, so that results repeat.
    PATH=/usr/bin:$PATH rustc --edition 2021 "${flags[@]}" -o prog "$(source_path "$1")"
}
