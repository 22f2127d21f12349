#!/bin/sh
# Every allocation is refused in turn, under AddressSanitizer. `make test` tries only some.
. tests/matrix/common.sh
build_preset debug build/debug test-memory-refusals
NAVFOLK_EVERY_ALLOCATION=1 build/debug/tests/memory/test-memory-refusals
