"""The record of the ABI, a fact a line, with sizes and offsets as the C compiler gives them."""
import subprocess
import tempfile
from pathlib import Path
from typing import Iterator

from .model import Api, Constant, Enum, Helper, each_of
from .roles import fixed_structs

HEADING = "# The public ABI where pointers have 64 bits. Written by `make generate`; `make matrix` fails on a break.\n"
WIDE_TYPES = ("double", "int64_t", "uint64_t", "nfk_vec3")  # have the strictest alignment on every platform


def printing(line: str, value: str = "") -> str:
    return f'printf("{line}: %lld\\n", (long long){value});' if value else f'puts("{line}");'


def statements(api: Api) -> Iterator[str]:
    fixed = fixed_structs(api)
    for enum in each_of(Enum, *api.headers):
        yield from (printing(f"enum {member.name}", member.name) for member in enum.members)
    for constant in each_of(Constant, *api.headers):
        if isinstance(constant.value, int):
            yield printing(f"{'limit' if '_MAX_' in constant.name else 'constant'} {constant.name}", constant.name)
        else:
            yield printing(f"constant {constant.name}: {type(constant.value).__name__}")
    for helper in each_of(Helper, *api.headers):
        yield printing(f"helper {helper.name}: inline")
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


def fields_of(known: dict[str, str], struct: str) -> list[str]:
    return [fact for fact in known if fact.startswith(f"field {struct}.")]


def is_wide(field: str) -> bool:
    return field.split(" ", 2)[2].partition("[")[0] in WIDE_TYPES


def in_padding(then: dict[str, str], now: dict[str, str]) -> Iterator[str]:
    """New fields that lie within an older program's struct, where it keeps garbage, on this or a 32-bit platform."""
    for sort, struct in (fact.split() for fact in then if fact.startswith(("fixed ", "growing "))):
        added = [fact for fact in fields_of(now, struct) if fact not in then]
        if added and int(now[added[0]]) < int(then[f"{sort} {struct}"]):
            yield f"{added[0]} lies within the struct as it was; add it at the end, after a field of 64 bits"
        elif added and not is_wide(added[0]) and not is_wide(fields_of(then, struct)[-1]):
            yield f"{added[0]} may lie in padding on other platforms; add a field of 64 bits before it"


def breaks(promised: str, present: str) -> list[str]:
    """Anything may be added, a limit may rise and a struct that carries its size may grow. Nothing else may change."""
    then, now = facts(promised), facts(present)
    found = []
    for fact, value in then.items():
        may_rise = fact.startswith(("limit ", "growing "))
        if fact not in now:
            found.append(f"{fact} is gone")
        elif int(now[fact]) < int(value) if may_rise else now[fact] != value:
            found.append(f"{fact} was {value}, and is {now[fact]}")
    return found + list(in_padding(then, now))
