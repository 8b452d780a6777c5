# A Fortran procedure has several entries, an alternate return and a computed GO TO.
. "$TESTS/lib.sh"

# Link-time optimization would otherwise dissolve the procedures in their one caller.
build fortran-entry.f90 fortran-entry-main.f90 -std=legacy -fno-inline -fno-ipa-cp -fno-ipa-sra
rewritten deposit_ withdraw_ balance_ transform_
survives_rewriting
