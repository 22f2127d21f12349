#!/bin/sh
# The C# bindings under Mono, against the release build's shared libraries.
. tests/matrix/common.sh
build_preset release build navfolk-import-shared
export LD_LIBRARY_PATH="$root/build"

mcs -warn:4 -warnaserror -unsafe -target:library -recurse:'bindings/csharp/Runtime/*.cs' -out:"$scratch/Navfolk.dll"
mcs -warn:4 -warnaserror -reference:"$scratch/Navfolk.dll" tests/csharp/*.cs \
    'bindings/csharp/Samples~/Guard/GuardYard.cs' -out:"$scratch/Tests.exe"
{
    echo "using System; using System.IO; using Navfolk; static class Manual { static void Main() {"
    awk '/^```/ { inside = /csharp/; next } inside' docs/csharp.md
    echo "} }"
} >"$scratch/Manual.cs"
mcs -warn:4 -warnaserror -reference:"$scratch/Navfolk.dll" "$scratch/Manual.cs"
cc tests/csharp/guard_yard.c -Iinclude -Lbuild -lnavfolk -o "$scratch/guard_yard"
python3 -m tools.mirror abi >"$scratch/abi.txt"

hash=$("$scratch/guard_yard")
mono "$scratch/Tests.exe" "$scratch/abi.txt" "$hash" scenes/market_hall.yaml
echo "C# has C's layouts, and its guard reaches $hash too"
