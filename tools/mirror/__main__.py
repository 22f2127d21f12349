"""Run from the root of the repository."""
import argparse
import sys
from pathlib import Path

from . import abi, csharp, fuzz_calls, javascript, lua, reference, unity
from .model import Api
from .reader import read_api

INCLUDE = Path("include")
BINDINGS = Path("bindings/csharp/Runtime/Generated")


def mirrors(api: Api) -> dict[Path, str]:
    bindings = {BINDINGS / name: text for name, text in csharp.files(api)}
    return {Path("docs/api.md"): reference.page(api)} | bindings | unity.metas(bindings)


def written_before() -> set[Path]:
    return {*BINDINGS.glob("*.cs"), *unity.PACKAGE.rglob("*.meta")}


def write(api: Api) -> None:
    files = mirrors(api)
    for path in written_before() - files.keys():
        path.unlink()
    for path, text in files.items():
        path.write_text(text)


def check(api: Api) -> None:
    files = mirrors(api)
    paths = files.keys() | written_before()
    if stale := [str(path) for path in sorted(paths) if not path.exists() or path.read_text() != files.get(path)]:
        sys.exit("\n  ".join(["These are behind the headers; run `make generate`:", *stale]))


def main() -> None:
    parser = argparse.ArgumentParser(prog="python3 -m tools.mirror")
    jobs = parser.add_subparsers(dest="job", required=True)
    jobs.add_parser("write", help="write the C# bindings and the API reference")
    jobs.add_parser("check", help="fail if they are stale")
    jobs.add_parser("lua", help="write the Lua module's generated files").add_argument("output", type=Path)
    jobs.add_parser("abi", help="print the structs' layouts and the functions, to test bindings against")
    jobs.add_parser("fuzz-calls", help="write the calls of the API's fuzzer").add_argument("output", type=Path)
    jobs.add_parser("javascript", help="write the npm package's generated sources").add_argument("output", type=Path)
    options = parser.parse_args()
    api = read_api(INCLUDE / "navfolk")
    if options.job == "write":
        write(api)
    elif options.job == "check":
        check(api)
    elif options.job == "lua":
        lua.write(api, options.output)
    elif options.job == "abi":
        print(abi.report(api, INCLUDE), end="")
    elif options.job == "javascript":
        javascript.write(api, options.output)
    else:
        options.output.write_text(fuzz_calls.source(api))


main()
