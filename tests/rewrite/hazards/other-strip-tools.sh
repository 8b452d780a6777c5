# objcopy, llvm-strip and eu-strip each lay a file out again in their own way, and outputs survive.
. "$TESTS/lib.sh"

build exceptions.cpp

lay_out() {
    case $1 in
    objcopy) objcopy "$2" by-tool ;;
    *) "$1" "$2" -o by-tool ;;
    esac
}

tools=(objcopy eu-strip)
# LLVM 14 refuses a static program whose relocations name its symbol table, rewritten or not.
if [[ $KIND != static ]] || lay_out llvm-strip prog 2>/dev/null; then tools+=(llvm-strip); fi

check_output() {
    local tool
    for tool in "${tools[@]}"; do
        lay_out "$tool" "$1"
        same_output ./by-tool
    done
}
rewritten main thrower catcher
survives_rewriting
