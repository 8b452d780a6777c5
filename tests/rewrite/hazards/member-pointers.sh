# C++ keeps a flag in bit 0 of a pointer to a member function, so its address must stay even.
. "$TESTS/lib.sh"

build member-pointers.cpp
rewritten main call_member _ZN7Counter3addEi _ZN7Counter5scaleEi _ZN7Doubler5applyEi
survives_rewriting
