# shellcheck shell=sh
# What the parts of the matrix share. They run from the root of the repository.
set -eu
root=$PWD
scratch=$(mktemp -d) # outside the checkout
trap 'rm -rf "$scratch"' EXIT
export PYTHONDONTWRITEBYTECODE=1

fail() {
    echo "FAILED: $*" >&2
    exit 1
}

# Shows a command's output only if it fails.
quietly() {
    "$@" >"$scratch/log" 2>&1 || { sed "/^\[[0-9]*\/[0-9]*\] /d" "$scratch/log" >&2 && fail "$@"; }
}

# build_preset PRESET FOLDER [TARGET]
build_preset() {
    quietly cmake --preset "$1"
    quietly cmake --build "$2" --target "${3:-all}"
}

# build_game NAME COMPILER FLAGS [CMAKE OPTIONS] builds tests/matrix in build/matrix/NAME, with no C++ compiler.
build_game() {
    folder=$root/build/matrix/$1 compiler=$2 flags=$3
    shift 3
    quietly env CC="$compiler" CXX=false cmake -G Ninja -S tests/matrix -B "$folder" -DCMAKE_C_FLAGS="$flags" "$@"
    quietly cmake --build "$folder" --target replay
}

# link_replay NAME LIBRARY COMPILER... builds tests/matrix/replay.c in the scratch folder.
link_replay() {
    program=$scratch/$1 library=$2
    shift 2
    "$@" -O2 -ffp-contract=off -Iinclude -Isrc -Itests/everything tests/matrix/replay.c tests/everything/*.c \
        "$library" -lm -o "$program"
}

# The hash that each binding must reach.
guard_yard_hash() {
    cc -ffp-contract=off tests/matrix/guard_yard.c -Iinclude build/libnavfolk.a -lm -o "$scratch/guard_yard"
    "$scratch/guard_yard"
}
