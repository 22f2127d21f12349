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

for name in gcc-O0 gcc-O2 clang-O0 clang-O2; do
    build_game $name "${name%-*}" "-${name#*-}"
    for lanes in 1 4 8; do play "$name, $lanes lanes" build/matrix/$name/replay 1 $lanes; done
done
for threads in 2 3 4 5 6 7 8; do play "gcc-O2, $threads threads" build/matrix/gcc-O2/replay $threads; done

build_preset release build navfolk
cc -O2 -ffp-contract=off -Iinclude -Isrc -Itests/everything tests/matrix/replay.c tests/everything/*.c \
    build/libnavfolk.a -lm -o "$scratch/released"
play "the release build" "$scratch/released"

build_game aarch64 aarch64-linux-gnu-gcc "-O2 -static" -DCMAKE_SYSTEM_NAME=Linux -DCMAKE_SYSTEM_PROCESSOR=aarch64
play "aarch64, 1 lane" qemu-aarch64 build/matrix/aarch64/replay 1 1
play "aarch64, 4 lanes, 3 threads" qemu-aarch64 build/matrix/aarch64/replay 3 4

export NODE_PATH=/usr/share/nodejs # where Debian's Emscripten has its modules
build_game wasm emcc "-O2 -msimd128" -DCMAKE_EXE_LINKER_FLAGS="-sSINGLE_FILE -sALLOW_MEMORY_GROWTH -sEXIT_RUNTIME" \
    --toolchain /usr/share/emscripten/cmake/Modules/Platform/Emscripten.cmake
for lanes in 1 4; do play "WebAssembly, $lanes lanes" node build/matrix/wasm/replay.js 1 $lanes; done

build_game tsan clang "-O1 -gline-tables-only -fsanitize=thread"
quietly cmake --build build/matrix/tsan --target threads
play "ThreadSanitizer, 4 threads" build/matrix/tsan/replay 4
build/matrix/tsan/threads
