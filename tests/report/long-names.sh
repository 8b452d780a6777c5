# Tables shorten long C++ names, and accept the short form; JSON and --full-names keep them whole.
. "$TESTS/report/common.bash"

long='std::vector<geo::Point, std::allocator<geo::Point> >'
shortened() {
    echo "$1 1" >stacks
    hone report stacks -q | tail -n 1 | sed -E 's/.*\]  +//'
}

expect_equal "$(shortened 'int twice<int>(int)')" 'int twice<int>(int)'
expect_equal "$(shortened "$long::iterator std::sort<$long>($long&, int)")" \
    'std::sort<...>(std::vector<...>&, int)'
expect_equal "$(shortened "bool geo::operator< <$long>($long const&)")" \
    'geo::operator< <...>(std::vector<...> const&)'
expect_equal "$(shortened "(anonymous namespace)::Box<$long, ((3)>(2))>::operator->() const")" \
    '(anonymous namespace)::Box<...>::operator->() const'
expect_equal "$(shortened "Box<$long, $long>::operator new(unsigned long)")" \
    'Box<...>::operator new(unsigned long)'
expect_equal "$(shortened "<alloc::vec::Vec<$long> as core::ops::Drop>::drop")" \
    '<alloc::vec::Vec<...> as core::ops::Drop>::drop'
expect_equal "$(shortened "unbalanced<$long, $long")" "unbalanced<$long, $long"
name="parse($(printf 'Argument const&, %.0s' {1..5})int) const"
expect_equal "$(shortened "$name")" 'parse(...) const'

report stacks --focus 'parse(...) const'
expect_rows .name "$name"
hone report stacks --full-names >text
expect_match 'Argument const&, int\) const$' text
