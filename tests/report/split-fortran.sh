# The same split in Fortran, by function, line and loop; and --language tells it from C.
. "$TESTS/report/common.bash"

build split.f90 -g -fno-inline
record -- ./prog

report
three_to_one self '.name == "kernels::heavy"' '.name == "kernels::light"'
report --by line
three_to_one self ".line == $(line_of heavy split.f90)" ".line == $(line_of light split.f90)"
report --by loop
three_to_one self ".line == $(line_of heavy split.f90) and .depth == 2" ".line == $(line_of light split.f90)"

report --focus HEAVY
expect_json '.rows[0].name == "kernels::heavy" and all(.rows[]; .name != "kernels::light")' rows

report --language fortran
three_to_one self '.name == "kernels::heavy"' '.name == "kernels::light"'
expect_json 'all(.rows[]; .module == "prog" and .name != "_start")' rows
for language in c other; do
    report --language $language
    expect_json 'all(.rows[]; .name | startswith("kernels") | not)' rows
done
expect_json 'any(.rows[]; .name == "_start")' rows

# Once inlined, the loops are still those of their own procedures.
build split.f90 -g
record -- ./prog
report --by loop
three_to_one self '.name == "kernels::heavy" and .inlined' '.name == "kernels::light" and .inlined'
