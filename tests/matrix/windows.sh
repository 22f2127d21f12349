#!/bin/sh
# The core cross-builds for Windows without a warning, and installs. Under Wine it replays, and passes tests/core.
. tests/matrix/common.sh
tools=x86_64-w64-mingw32
export WINEPREFIX="$scratch/wine" WINEPATH="$scratch/bin" WINEDEBUG=-all WINEDLLOVERRIDES="mscoree,mshtml="
unset DISPLAY
trap 'wineserver --kill || true; wineserver --wait; rm -rf "$scratch"' EXIT

install_libraries() {
    build_preset win-x64 build/win-x64
    quietly cmake --install build/win-x64 --prefix "$scratch"
    for library in navfolk navfolk-shared; do
        $tools-gcc examples/rollback.c -I"$scratch/include" -L"$scratch/lib" -l$library -o "$scratch/$library.exe"
        quietly wine "$scratch/$library.exe"
    done
}

check_exports() {
    $tools-objdump -p "$scratch/bin/navfolk.dll" >"$scratch/table"
    sed -n '/Name Pointer\] Table/,/^$/s/.*\] //p' "$scratch/table" | grep -vx Table >"$scratch/exports"
    grep -qx nfk_world_step "$scratch/exports" || fail "the DLL exports nothing"
    ! grep -v ^nfk_ "$scratch/exports" || fail "the DLL exports internal names"
    ! grep "DLL Name" "$scratch/table" | grep -viE "kernel32|msvcrt" || fail "the DLL needs more than Windows has"
    echo "navfolk.dll exports $(wc -l <"$scratch/exports") functions"
}

replay() {
    build_preset release build navfolk
    link_replay linux build/libnavfolk.a cc
    link_replay replay.exe "$scratch/lib/libnavfolk-shared.dll.a" $tools-gcc
    expected=$("$scratch/linux")
    for threads in 1 4; do
        hash=$(wine "$scratch/replay.exe" $threads | tr -d '\r')
        echo "$hash  navfolk.dll, $threads threads"
        [ "$hash" = "$expected" ] || fail "Linux reaches $expected"
    done
}

run_core_tests() {
    quietly cmake -G Ninja -S tests/matrix/windows -B build/matrix/windows -DCMAKE_SYSTEM_NAME=Windows \
        -DCMAKE_C_COMPILER=$tools-gcc -DCMAKE_CROSSCOMPILING_EMULATOR=wine
    quietly cmake --build build/matrix/windows
    quietly ctest --test-dir build/matrix/windows --parallel 2 --output-on-failure --no-tests=error
    grep "tests passed" "$scratch/log"
}

mkdir "$WINEPREFIX"
wineserver --persistent
quietly wineboot --init
install_libraries
check_exports
replay
run_core_tests
