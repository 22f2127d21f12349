#!/bin/sh
# The core cross-builds for Windows without a warning, installs, and links into a program as a DLL and statically.
. tests/matrix/common.sh
tools=x86_64-w64-mingw32

quietly cmake -G Ninja -B build/matrix/windows -DCMAKE_SYSTEM_NAME=Windows -DCMAKE_C_COMPILER=$tools-gcc \
    -DCMAKE_C_FLAGS="-O1 -Werror" -DNAVFOLK_TOOLS=OFF
quietly cmake --build build/matrix/windows
quietly cmake --install build/matrix/windows --prefix "$scratch"
for library in navfolk navfolk-shared; do
    $tools-gcc examples/rollback.c -I"$scratch/include" -L"$scratch/lib" -l$library -o "$scratch/$library.exe"
done

$tools-objdump -p "$scratch/bin/navfolk.dll" >"$scratch/table"
sed -n '/Name Pointer\] Table/,/^$/s/.*\] //p' "$scratch/table" | grep -vx Table >"$scratch/exports"
grep -qx nfk_world_step "$scratch/exports" || fail "the DLL exports nothing"
! grep -v ^nfk_ "$scratch/exports" || fail "the DLL exports internal names"
! grep "DLL Name" "$scratch/table" | grep -viE "kernel32|msvcrt" || fail "the DLL needs more than Windows has"
echo "navfolk.dll exports $(wc -l <"$scratch/exports") functions"
