"""The record of the ABI, a fact a line, with sizes and offsets as the C compiler gives them."""
import subprocess
import tempfile
from pathlib import Path
from typing import Iterator

from .model import Api, Constant, Enum, each_of
from .roles import fixed_structs

HEADING = "# The public ABI where pointers have 64 bits. Written by `make generate`; `make matrix` fails on a break.\n"


def printing(line: str, value: str = "") -> str:
    return f'printf("{line}: %lld\\n", (long long){value});' if value else f'puts("{line}");'


def statements(api: Api) -> Iterator[str]:
    fixed = fixed_structs(api)
    for enum in each_of(Enum, *api.headers):
        yield from (printing(f"enum {member.name}", member.name) for member in enum.members)
    for constant in each_of(Constant, *api.headers):
        if isinstance(constant.value, int):
            yield printing(f"{'limit' if '_MAX_' in constant.name else 'constant'} {constant.name}", constant.name)
    for alias in api.aliases.values():
        yield printing(f"type {alias.name}: {alias.type.text}")
    for name, struct in api.structs.items():
        yield printing(f"{'fixed' if name in fixed else 'growing'} {name}", f"sizeof({name})")
        for each in struct.fields:
            kind = each.type.text + (f"[{each.length}]" if each.length else "")
            yield printing(f"field {name}.{each.name} {kind}", f"offsetof({name}, {each.name})")
    for name, function in api.functions.items():
        parameters = ", ".join(each.type.text for each in function.parameters)
        yield printing(f"function {name}: {function.result.text} ({parameters})")


def record(api: Api, include: Path) -> str:
    includes = ["stddef.h", "stdio.h"] + [f"navfolk/{header.name}.h" for header in api.headers]
    lines = [f"#include <{name}>" for name in includes] + ["int main(void) {", *statements(api), "}"]
    with tempfile.TemporaryDirectory() as folder:
        program = f"{folder}/abi"
        subprocess.run(["cc", f"-I{include}", "-xc", "-", "-o", program], input="\n".join(lines), text=True, check=True)
        return HEADING + subprocess.check_output([program], text=True)


def facts(text: str) -> dict[str, str]:
    return {line.rpartition(": ")[0]: line.rpartition(": ")[2] for line in text.splitlines() if line[:1] != "#"}


def breaks(promised: str, present: str) -> list[str]:
    """Anything may be added, a limit may rise and a struct that carries its size may grow. Nothing else may change."""
    now = facts(present)
    found = []
    for fact, value in facts(promised).items():
        may_rise = fact.startswith(("limit ", "growing "))
        if fact not in now:
            found.append(f"{fact} is gone")
        elif int(now[fact]) < int(value) if may_rise else now[fact] != value:
            found.append(f"{fact} was {value}, and is {now[fact]}")
    return found
