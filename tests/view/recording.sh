# In a browser, the views of a recording, a profile and a binary show what the text commands do.
. "$TESTS/view/common.bash"

build_shop
hone record -q -F 4000 -- ./shop 4000 >/dev/null
hone instrument -q --exact shop
./shop.instr 100 >/dev/null
for by in function loop line module thread address; do
    hone report -q --json --by "$by" >"$by.json"
done
hone report -q --json --language fortran >fortran.json
hone pipeline shop heavy --cpu skylake --json >pipeline.json
hone inspect shop --functions --json >functions.json

hone view -q shop shop.nprof hone.data --cpu skylake
hone view -q hone.data --no-source -o bare.html
browse recording
