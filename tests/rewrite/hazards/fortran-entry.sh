# A Fortran procedure has several entries, an alternate return and a computed GO TO.
. "$TESTS/lib.sh"

build fortran-entry.f90 fortran-entry-main.f90 -std=legacy
rewritten deposit_ withdraw_ balance_ transform_
survives_rewriting
