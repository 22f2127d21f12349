#!/bin/sh
# The npm package, installed from its tarball outside the checkout: its tests, its README, and its examples in Chromium.
. tests/matrix/common.sh
scripts/install-packages browser
build_preset release build navfolk-cli
quietly make npm
tools=$root/bindings/js/node_modules

# The other packages are linked from those that the lock file pins.
mkdir "$scratch/game"
cd "$scratch/game"
echo '{"type": "module"}' >package.json
quietly npm install --offline "$root"/build/navfolk-*.tgz
mkdir -p node_modules/@types
for package in three @types/three; do ln -s "$tools/$package" node_modules/$package; done

awk '/^```/ { inside = /js$/; count += inside; next } inside { print >("readme" count ".mts") }' \
    node_modules/navfolk/README.md
for example in readme*.mts; do
    cp "$example" "${example%.mts}.mjs"
    node "${example%.mts}.mjs"
done >"$scratch/printed"
grep -q '^arrived after' "$scratch/printed" || fail "the README's walker does not arrive"
grep -q '^thief died' "$scratch/printed" || fail "the README's guard does not fight"

cp "$root"/tests/js/* .
quietly "$tools/.bin/tsc" --noEmit --strict --module nodenext --target es2022 ./*.mts
quietly env NAVFOLK_ROOT="$root" node --test ./*.test.mjs
echo "the npm package reaches C's hashes under Node"

echo 'export {createWorld} from "navfolk";' | "$tools/.bin/esbuild" --bundle --minify --format=esm >bundle.js
bytes=$(gzip -9 <bundle.js | wc -c)
[ "$bytes" -lt 400000 ] || fail "a page would download $bytes bytes of it, which is over 400 KB"
echo "a page downloads $bytes bytes of it"

cp -R node_modules/navfolk/examples .
cd examples
quietly "$tools/.bin/vite" build
quietly node --test "$root/tests/web/examples.test.mjs"
echo "its examples answer clicks in Chromium"
