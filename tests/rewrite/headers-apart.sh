# Program headers that cannot grow in place get a segment of their own. However the file is stripped,
# they stay at their offset, from which old kernels and the program itself work out their address.
. "$TESTS/lib.sh"

source=$HERE/hazards/programs/own-notes.c
# lld leaves no redundant header whose place would be enough.
LINK_FLAGS+=(-fuse-ld=lld)
build "$source" -DWAY=BY_HEADER -g
train
optimize
has_symbol read_note__fdpr_old
build_library libown.so "$source" -DWAY=BY_HEADER
cp libown.so original.so
hone instrument -q original.so -o counting.so
compile -o through-library libown.so "-Wl,-rpath,$PWD"

table_offset() { readelf -h "$1" | awk '/Start of program headers/ { print $5 }'; }

for file in prog.instr prog.fdpr counting.so; do
    expect_true "$(table_offset $file) > 100000"
    expect_status 0 readelf --all --wide $file
    expect_lines 0 stderr
    for tool in cp objcopy strip eu-strip llvm-strip; do
        case $tool in
        *strip) expect_status 0 $tool $file -o by-tool ;;
        *) expect_status 0 $tool $file by-tool ;;
        esac
        expect_lines 0 stderr
        expect_equal "$(table_offset by-tool)" "$(table_offset $file)"
        if [[ $file == *.so ]]; then
            mv by-tool libown.so
            same_output ./through-library
        else
            same_output ./by-tool
        fi
    done
done
expect_equal "$(calls_of read_note original.so.nprof)" 5
