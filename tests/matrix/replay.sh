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

build_preset lint-gcc build/lint-gcc navfolk
link_replay gcc-O2 build/lint-gcc/libnavfolk.a gcc
for lanes in 1 4 8; do play "gcc-O2, $lanes lanes" "$scratch/gcc-O2" 1 $lanes; done
for threads in 2 3 4 5 6 7 8; do play "gcc-O2, $threads threads" "$scratch/gcc-O2" $threads; done

for compiler in gcc clang; do
    build_game $compiler-O0 $compiler -O0
    for lanes in 1 4 8; do play "$compiler-O0, $lanes lanes" "build/matrix/$compiler-O0/replay" 1 $lanes; done
done

# The two files, away from the checkout. Clang may use every instruction of this CPU, fused multiply-adds among them.
python3 -m tools.amalgamate "$scratch"
(cd "$scratch" && printf '%s\n' "gcc -o gcc.o" "clang -o clang.o -march=native" |
    xargs -L 1 -P 2 sh -c '"$@" -O2 -Wall -Wextra -Werror -c navfolk.c' compile)
for compiler in gcc clang; do
    link_replay $compiler-joined "$scratch/$compiler.o" $compiler
    for lanes in 1 4 8; do play "navfolk.c, $compiler-O2, $lanes lanes" "$scratch/$compiler-joined" 3 $lanes; done
done
sed 's|<navfolk/navfolk.h>|"navfolk.h"|' examples/first_walk.c >"$scratch/game.c"
quietly cc -O2 "$scratch/game.c" "$scratch/gcc.o" -lm -o "$scratch/game"
quietly "$scratch/game"
quietly x86_64-w64-mingw32-gcc -fsyntax-only -Wall -Werror "$scratch/navfolk.c"
{ sed '/^\/\/ ----/q' "$scratch/navfolk.c" && echo "double f(double a) { return a * a + a; }"; } >"$scratch/fused.c"
aarch64-linux-gnu-gcc -O2 -S "$scratch/fused.c" -o - | grep -q fmul || fail "navfolk.c lets GCC fuse on ARM"

build_preset release build navfolk
link_replay released build/libnavfolk.a cc
play "the release build" "$scratch/released"

build_preset linux-arm64 build/linux-arm64
link_replay aarch64 build/linux-arm64/libnavfolk.so aarch64-linux-gnu-gcc -Wl,-rpath,"$root/build/linux-arm64"
export QEMU_LD_PREFIX=/usr/aarch64-linux-gnu
play "aarch64, 1 lane" qemu-aarch64 "$scratch/aarch64" 1 1
play "aarch64, 4 lanes, 3 threads" qemu-aarch64 "$scratch/aarch64" 3 4

export NODE_PATH=/usr/share/nodejs # where Debian's Emscripten has its modules
quietly emcmake cmake --preset web
quietly cmake --build build/web --target navfolk
link_replay wasm.js build/web/libnavfolk.a emcc -sSINGLE_FILE -sALLOW_MEMORY_GROWTH -sEXIT_RUNTIME
play "WebAssembly, 4 lanes" node "$scratch/wasm.js" 1 4

build_game tsan clang "-O1 -gline-tables-only -fsanitize=thread"
quietly cmake --build build/matrix/tsan --target threads
play "ThreadSanitizer, 4 threads" build/matrix/tsan/replay 4
build/matrix/tsan/threads
