# Indirect branches go through thunks that overwrite their own return address.
. "$TESTS/lib.sh"

if [[ $COMPILER == gcc ]]; then
    if [[ $FEATURE == large-model ]]; then skip "GCC has no thunks in the large model"; fi
    build retpolines.c -mindirect-branch=thunk -mfunction-return=thunk -fcf-protection=none
else
    build retpolines.c -mretpoline
fi
copied callback
survives_rewriting
