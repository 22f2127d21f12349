#!/bin/sh
# The LÖVE package, unpacked outside the checkout: the module's tests from a .love file, and Heist with real keys.
. tests/matrix/common.sh
export XDG_DATA_HOME="$scratch/saves" XDG_RUNTIME_DIR="$scratch"

# Waits for the game to print a line.
await() {
    for _ in $(seq 600); do
        ! tail -n 1 heist.log | grep -q "$1" || return 0
        sleep 0.1
    done
    cat heist.log >&2
    fail "Heist never said: $1"
}

play_heist() {
    Xvfb -displayfd 3 -screen 0 960x576x24 -nolisten tcp 3>display 2>/dev/null &
    screen=$!
    until [ -s display ]; do kill -0 $screen && sleep 0.1; done
    DISPLAY=:$(cat display)
    export DISPLAY
    SDL_VIDEODRIVER=x11 love navfolk-love >heist.log 2>&1 &
    game=$!
    trap 'kill $game $screen 2>/dev/null || true; rm -rf "$scratch"' EXIT
    await "Coins to take: 3"
    xdotool search --sync --name Heist windowfocus --sync keydown Right
    await "Coins to take: 2"
    xdotool keyup Right keydown s # down the wall, out to the guards
    while sleep 1; do xdotool key space 2>/dev/null || exit 0; done &
    await "Caught"
    kill $!
    xdotool keyup s key r
    await "Coins to take: 3"
    xdotool key Escape
    wait $game || fail "Heist did not end well"
    echo "in Heist, the thief takes a coin, knocks, and is caught"
}

quietly make love
hash=$(guard_yard_hash)
cd "$scratch"
cmake -E tar xf "$root"/build/navfolk-love-*.zip

awk '/^```/ { inside = /lua/; next } inside' "$root/docs/lua.md" >navfolk-love/walk.lua
(cd navfolk-love && LUA_PATH='./?.lua;./?/init.lua' luajit walk.lua) | grep arrived ||
    fail "the manual's walker did not arrive"

cp -r "$root/tests/lua" navfolk-love/navfolk .
mv navfolk lua
cmake -E chdir lua cmake -E tar cf ../tests.love --format=zip main.lua conf.lua navfolk
love tests.love "$hash"

play_heist
