#!/bin/sh
# The NuGet and Unity packages, installed outside the checkout, under the .NET SDK.
. tests/matrix/common.sh
export NUGET_PACKAGES="$scratch/packages"

dotnet() {
    "$root/scripts/conda-tool" dotnet "$@"
}

# play PROJECT ARGUMENT...
play() {
    project=$1 name=$(basename "$1" .csproj)
    shift
    quietly dotnet build "$project" --artifacts-path "$scratch/built"
    dotnet "$scratch/built/bin/$name/debug/$name.dll" "$@"
}

csharp_in() {
    awk '/^```/ { inside = /csharp/; next } inside' "$@"
}

prepare() {
    quietly make nuget unity
    build_preset release build navfolk-cli
    mkdir "$scratch/feed"
    cp build/Navfolk.*.nupkg "$scratch/feed"
    echo '<configuration><packageSources><clear/><add key="local" value="feed"/></packageSources></configuration>' \
        >"$scratch/nuget.config"
    tar -C "$scratch" -xf build/org.navfolk.navfolk-*.tgz
    cp -r tests/csharp "$scratch/tests"
    cp 'bindings/csharp/Samples~/Guard/GuardYard.cs' "$scratch/tests"
    {
        echo "using System; using System.IO; using System.Numerics; using Navfolk;"
        echo "static class Manual { static void Code() {"
        csharp_in docs/unity.md
        echo "} }"
    } >"$scratch/tests/Manual.cs"
    python3 -m tools.mirror abi >"$scratch/abi.txt"
}

# As the manual has it, and then laid out for the two other platforms.
start_as_a_newcomer() {
    quietly dotnet new console --output game --no-restore --no-update-check
    csharp_in "$root/docs/csharp.md" >game/Program.cs
    quietly dotnet add game package Navfolk --source "$scratch/feed"
    play game/game.csproj | grep Arrived || fail "the manual's walker did not arrive"
    for library in linux-arm64/native/libnavfolk.so win-x64/native/navfolk.dll; do
        [ -s "built/bin/game/debug/runtimes/$library" ] || fail "the game lacks $library"
    done
    [ -z "$(find packages/navfolk/*/lib -iname navfolk.dll)" ] || fail "Windows would confuse two DLLs"
    ! readelf --dynamic packages/navfolk/*/runtimes/linux-*/native/* | grep 'PATH.*/' || fail "a library names a folder"
}

check_unity_package() {
    find package -mindepth 1 -name '*~' -prune -o ! -name '*.meta' -print | while read -r asset; do
        [ -s "$asset.meta" ] || fail "Unity would ignore $asset"
    done
    [ -z "$(grep -rh --include='*.meta' ^guid package | sort | uniq -d)" ] || fail "two assets share a GUID"
    printf 'v 10 2 20\nv 10 2 30\nv 20 2 30\nv 20 2 20\nf 1 2 3 4\n' >deck.obj
    quietly "$root/build/navfolk" bake deck.obj --unity -o deck.nfk
}

prepare
hash=$(guard_yard_hash)
cd "$scratch"
start_as_a_newcomer
play tests/Tests.csproj abi.txt "$hash" "$root/scenes/market_hall.yaml"
play tests/engine/Godot.csproj "$hash"
check_unity_package
play tests/engine/Unity.csproj "$hash" deck.nfk
echo "C# has C's layouts, and its guard reaches $hash too"
