#!/bin/sh
# One scene must reach one hash, whatever builds it and whatever runs it.
. tests/matrix/common.sh
expected=

# play LABEL COMMAND...
play() {
    label=$1
    shift
    status=0
    hash=$("$@") || status=$?
    [ $status -ne 77 ] || { echo "skipped, as this CPU lacks it: $label" && return; }
    echo "$hash  $label"
    [ $status -eq 0 ] || fail "$* ended with $status"
    [ "$hash" = "${expected:=$hash}" ] || fail "the hash differs"
}

# link_replay NAME FOLDER COMPILER... uses the core that one of the project's own presets has built in FOLDER.
link_replay() {
    program=$scratch/$1 library=$2/libnavfolk.a
    shift 2
    "$@" -O2 -ffp-contract=off -Iinclude -Isrc -Itests/everything tests/matrix/replay.c tests/everything/*.c \
        "$library" -lm -o "$program"
}

build_preset lint-gcc build/lint-gcc navfolk
link_replay gcc-O2 build/lint-gcc gcc
for lanes in 1 4 8; do play "gcc-O2, $lanes lanes" "$scratch/gcc-O2" 1 $lanes; done
for threads in 2 3 4 5 6 7 8; do play "gcc-O2, $threads threads" "$scratch/gcc-O2" $threads; done

for name in gcc-O0 clang-O0 clang-O2; do
    build_game $name "${name%-*}" "-${name#*-}"
    for lanes in 1 4 8; do play "$name, $lanes lanes" build/matrix/$name/replay 1 $lanes; done
done

build_preset release build navfolk
link_replay released build cc
play "the release build" "$scratch/released"

build_game aarch64 aarch64-linux-gnu-gcc "-O2 -static" -DCMAKE_SYSTEM_NAME=Linux -DCMAKE_SYSTEM_PROCESSOR=aarch64
play "aarch64, 1 lane" qemu-aarch64 build/matrix/aarch64/replay 1 1
play "aarch64, 4 lanes, 3 threads" qemu-aarch64 build/matrix/aarch64/replay 3 4

export NODE_PATH=/usr/share/nodejs # where Debian's Emscripten has its modules
quietly emcmake cmake --preset web
quietly cmake --build build/web --target navfolk
link_replay wasm.js build/web emcc -sSINGLE_FILE -sALLOW_MEMORY_GROWTH -sEXIT_RUNTIME
for lanes in 1 4; do play "WebAssembly, $lanes lanes" node "$scratch/wasm.js" 1 $lanes; done

build_game tsan clang "-O1 -gline-tables-only -fsanitize=thread"
quietly cmake --build build/matrix/tsan --target threads
play "ThreadSanitizer, 4 threads" build/matrix/tsan/replay 4
build/matrix/tsan/threads
