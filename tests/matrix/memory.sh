#!/bin/sh
# Every allocation is refused in turn, under AddressSanitizer. `make test` tries only some.
. tests/matrix/common.sh
build_preset debug build/debug test-memory-refusals
export NAVFOLK_EVERY_ALLOCATION=1
echo "*playing" "*baking" | xargs -n 1 -P 2 build/debug/tests/memory/test-memory-refusals
