# Every option that takes a function chooses the same one for the same pattern.
. "$TESTS/lib.sh"

build names.cpp -g
hone instrument -q prog -o all.instr -f all.nprof
./all.instr
hone record -q -e cpu-clock -F 4000 -o all.data -- ./prog
hone trace -q -o all.trace --functions '*' -- ./prog

# shows FILTER COMMAND...: the names in the command's JSON are just $name.
shows() {
    expect_status 0 hone "${@:2}" --json
    expect_equal "$(jq -r "[$1] | unique[]" stdout)" "$name"
}

# chooses PATTERN NAME
chooses() {
    local pattern=$1 name=$2
    shows .function inspect prog --cfg "$pattern"
    shows '.rows[].function' pipeline prog "$pattern" --cpu skylake
    shows '.rows[].name' profile show all.nprof --function "$pattern"
    shows '.rows[].name' annotate all.data --disasm --function "$pattern"
    shows '.rows[].name' events all.trace --summary calls --name "$pattern"

    hone instrument -q prog -o one.instr -f one.nprof --only "$pattern"
    ./one.instr
    shows '.rows[].name' profile show one.nprof
    hone trace -q -o one.trace --functions "$pattern" -- ./prog
    shows '.rows[].name' events one.trace --summary calls
    rm one.*
    hone optimize -q prog --stress 1 --skip "$pattern"
    expect_equal "$(comm -23 copied <(list_copied))" "$name"
}

list_copied() { nm prog.fdpr | sed -En 's/(\.cold\.)?__fdpr_old$//; T; s/.* //p' | c++filt | sort; }
hone optimize -q prog --stress 1
list_copied >copied

chooses step step
chooses Grid::step 'ns::Grid::step()'
chooses 'ns::Grid::operator()' 'ns::Grid::operator()(int)'
chooses 'operator[]' 'ns::Grid::operator[](int)'
chooses 'operator*' 'ns::Grid::operator*()'
chooses '(anonymous namespace)::hidden' '(anonymous namespace)::hidden(char*)'
chooses fill 'void ns::fill<char>(char)'
chooses _ZN2ns4fillIcEEvT_ 'void ns::fill<char>(char)'
chooses '*hid*' '(anonymous namespace)::hidden(char*)'
chooses "0x$(nm prog | sed -n 's/ T step$//p')" step

# The C library has a function of just this name, which is closer than the program's method.
hone trace -q -o one.trace --functions getpid --functions step -- ./prog
expect_status 0 hone events one.trace --summary calls --json
expect_json '[.rows[].name] - ["getpid", "__getpid"] == ["step"]' stdout
