"""Run from the root of the repository."""
import argparse
import re
from pathlib import Path
from typing import Iterable

from . import join

# What cmake/core.cmake says with flags.
SETTINGS = """
// A fused multiply-add rounds differently, and would make replays differ between CPUs.
#if defined(__clang__)
#pragma STDC FP_CONTRACT OFF
#elif defined(__GNUC__)
#pragma GCC optimize("fp-contract=off")
#elif defined(_MSC_VER)
#pragma fp_contract(off)
#endif

// Clang forgives an unused inline function only in a header.
#ifdef __clang__
#pragma clang diagnostic ignored "-Wunused-function"
#endif

// These parts of windows.h have names such as Polygon, which are ours too.
#if defined(_WIN32) && !defined(NOGDI)
#define NOGDI
#define NOUSER
#endif

#if defined(__EMSCRIPTEN__) && !defined(__EMSCRIPTEN_PTHREADS__) && !defined(NFK_NO_THREADS)
#define NFK_NO_THREADS
#endif

// One kernel uses AVX2, if the CPU has it. GCC for Windows cannot align the stack for it.
#if defined(__GNUC__) && defined(__x86_64__) && !defined(_WIN32)
#define NFK_HAS_AVX2
#include <immintrin.h>
#endif

#include "navfolk.h"
"""

WITH_AVX2 = """#ifdef NFK_HAS_AVX2
#ifdef __clang__
#pragma clang attribute push(__attribute__((target("avx2"))), apply_to = function)
#else
#pragma GCC push_options
#pragma GCC target("avx2")
#endif
{}
#ifdef __clang__
#pragma clang attribute pop
#else
#pragma GCC pop_options
#endif
#endif
"""


def opening(purpose: str) -> str:
    lines = [f"navfolk: {purpose}", "Written by `make amalgamate`. Do not edit.", ""]
    return "".join(f"// {line}".rstrip() + "\n" for line in lines + Path("LICENSE").read_text().splitlines())


def joined(files: Iterable[tuple[Path, str]]) -> str:
    parts = []
    for path, text in files:
        if path.name.endswith("_8.c"):
            text = WITH_AVX2.format(text.replace("__AVX2__", "NFK_HAS_AVX2"))
        parts.append(f"\n// ---- {path.as_posix()} ----\n\n{text}")
    return re.sub(r"\n{3,}", "\n\n", "".join(parts))


def main() -> None:
    parser = argparse.ArgumentParser(prog="python3 -m tools.amalgamate")
    parser.add_argument("folder", type=Path, help="where to write navfolk.c and navfolk.h")
    folder = parser.parse_args().folder
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "navfolk.h").write_text(opening("the whole API of the core.") + joined(join.public_headers()))
    source = opening("the whole core. Build it with `cc -O2 game.c navfolk.c -lm`.") + SETTINGS
    (folder / "navfolk.c").write_text(source + joined(join.sources()))


main()
