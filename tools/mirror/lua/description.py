"""api.lua: C's declarations for LuaJIT's FFI, and what each field and parameter is for."""
import json
from dataclasses import asdict
from typing import Iterator

from ..meanings import constants
from ..model import Function, Struct, Variable
from .offer import Offer


def literal(value: object) -> str:
    """Empty members of a dictionary are left out."""
    if isinstance(value, dict):
        pairs = (f'["{key}"] = {literal(each)}' for key, each in value.items() if each not in (None, "", []))
        return f"{{ {', '.join(pairs)} }}"
    if isinstance(value, (list, tuple)):
        return f"{{ {', '.join(map(literal, value))} }}"
    return f"{value}ULL" if isinstance(value, int) and value > 2**53 else json.dumps(value)


def declared(variable: Variable) -> str:
    kind = "void *" if variable.type.base == "callback" else variable.type.text
    return f"{kind} {variable.name}" + (f"[{variable.length}]" if variable.length else "")


def declarations(offer: Offer) -> Iterator[str]:
    api = offer.api
    yield from (f"typedef struct {name} {name};" for name in api.opaques)
    yield from (f"typedef {alias.type.text} {name};" for name, alias in api.aliases.items())
    for name, struct in api.structs.items():
        yield f"typedef struct {name} {{ {'; '.join(map(declared, struct.fields))}; }} {name};"
    for name, function in api.functions.items():
        yield f"{function.result.text} {name}({', '.join(map(declared, function.parameters)) or 'void'});"


def struct_entry(offer: Offer, struct: Struct) -> dict[str, object]:
    initialiser = offer.api.initialiser(struct)
    fields = [
        {"name": each.variable.name, "kind": each.kind, "shape": each.shape, "count": each.count, "stride": each.stride}
        | {"room": each.variable.length or None, "length": asdict(each.length) if each.length else None}
        for each in offer.fields(struct)
    ]
    arguments = [each.name for each in initialiser.parameters] if initialiser else None
    return {"sized": struct.is_definition or None, "init": arguments, "fields": fields}


def function_entry(offer: Offer, function: Function) -> dict[str, object]:
    return {
        "owner": offer.owner(function),
        "name": offer.method_name(function),
        "result": offer.result(function),
        "getter": offer.getter(function),
        "parameters": [asdict(each) for each in offer.parameters(function)],
    }


def lines(offer: Offer) -> Iterator[str]:
    tables: dict[str, dict[str, object]] = {
        "constants": {each.name.removeprefix("NFK_"): each.value for each in constants(*offer.api.headers)},
        "enums": {prefix: offer.words(prefix) for prefix in offer.enums.parts},
        "handles": {name: True for name, struct in offer.api.structs.items() if struct.is_handle},
        "structs": {each.name: struct_entry(offer, each) for each in offer.structs},
        "functions": {each.name: function_entry(offer, each) for each in offer.functions},
    }
    yield from ("local api = {}", "api.declarations = [[", *declarations(offer), "]]")
    for name, table in tables.items():
        yield from (f"api.{name} = {{", *(f"    {key} = {literal(each)}," for key, each in table.items()), "}")
    yield "return api"
