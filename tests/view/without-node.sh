# Without Node.js, or when npm fails, the build warns and goes on with an empty page.
. "$TESTS/lib.sh"

mkdir viewer bin
cp -r "$TESTS"/../viewer/{make-page,install,bundle.js,package.json,package-lock.json,src} viewer
for tool in bash realpath dirname flock find cmp cat cp mkdir mv; do
    ln -s "$(command -v "$tool")" bin
done
make_page() { env PATH="$PWD/bin" viewer/make-page page.html; }

echo stale >page.html
expect_status 0 make_page
expect_match "'hone view' is left out of this build: Node.js or npm is not installed" stderr
expect_same_file page.html /dev/null

printf '#!/bin/sh\necho bundled\n' >bin/node
printf '#!/bin/sh\nexit 1\n' >bin/npm
chmod +x bin/node bin/npm
expect_status 0 make_page
expect_match 'npm could not fetch its packages' stderr
expect_same_file page.html /dev/null

# The next build tries again, and the one after that needs neither.
printf '#!/bin/sh\nmkdir node_modules\n' >bin/npm
expect_status 0 make_page
expect_match '^bundled$' page.html
rm bin/node bin/npm page.html
expect_status 0 make_page
expect_lines 0 stderr
expect_match '^bundled$' page.html

# Such a build says what it lacks.
touch empty
cat >lacking.c <<'END'
#include "view/page.h"
int main(void) { return check_front_end() == NULL; }
END
src=$TESTS/../src
gcc -D_GNU_SOURCE -DHONE_VERSION='""' -DVIEWER_PAGE='"empty"' -I"$src" -I"$src/../include" \
    -ffunction-sections -Wl,--gc-sections lacking.c "$src"/view/page.c "$src"/base/{error,memory}.c \
    -o lacking
./lacking
